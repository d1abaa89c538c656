#pragma provides localtime localtime_r gmtime gmtime_r strftime syscall gettid
#pragma needs libc_time.h libc_io.h
// What logging code asks for: the date, in UTC, and the number of the one host thread.

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

// Times before 1970 count as its start.
tm* gmtime_r(const time_t* when, tm* out) {
  const long seconds = *when < 0 ? 0 : *when;
  long day = seconds / 86400;
  *out = tm{int(seconds % 60), int(seconds / 60 % 60), int(seconds / 3600 % 24), 0, 0, 70, int((day + 4) % 7), 0, 0};
  for (;; out->tm_year++) {
    const int year = 1900 + out->tm_year, leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int lengths[] = {31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (day < 365 + leap) {
      for (out->tm_yday = day; day >= lengths[out->tm_mon]; out->tm_mon++) day -= lengths[out->tm_mon];
      out->tm_mday = day + 1;
      return out;
    }
    day -= 365 + leap;
  }
}
tm* gmtime(const time_t* when) {
  static tm latest;
  return gmtime_r(when, &latest);
}
tm* localtime_r(const time_t* when, tm* out) { return gmtime_r(when, out); }
tm* localtime(const time_t* when) { return gmtime(when); }

// It has the numeric conversions %Y, %y, %m, %d, %j, %H, %M, %S, %F and %T, and copies any other as it stands.
size_t strftime(char* out, size_t room, const char* format, const tm* t) {
  size_t length = 0;
  for (; *format; format++) {
    char piece[40] = {*format};
    if (*format == '%' && format[1]) {
      switch (*++format) {
        case 'Y': sprintf(piece, "%d", 1900 + t->tm_year); break;
        case 'y': sprintf(piece, "%02d", t->tm_year % 100); break;
        case 'm': sprintf(piece, "%02d", t->tm_mon + 1); break;
        case 'd': sprintf(piece, "%02d", t->tm_mday); break;
        case 'j': sprintf(piece, "%03d", t->tm_yday + 1); break;
        case 'H': sprintf(piece, "%02d", t->tm_hour); break;
        case 'M': sprintf(piece, "%02d", t->tm_min); break;
        case 'S': sprintf(piece, "%02d", t->tm_sec); break;
        case 'F': sprintf(piece, "%d-%02d-%02d", 1900 + t->tm_year, t->tm_mon + 1, t->tm_mday); break;
        case 'T': sprintf(piece, "%02d:%02d:%02d", t->tm_hour, t->tm_min, t->tm_sec); break;
        case '%': break;
        default: piece[1] = *format;
      }
    }
    if (length + strlen(piece) >= room) return 0;
    strcpy(out + length, piece);
    length += strlen(piece);
  }
  if (room > 0) out[length] = 0;
  return length;
}

// A program reaches no other call of the system.
const long SYS_gettid = 186;
pid_t gettid() { return getpid(); }
long syscall(long number) { return number == SYS_gettid ? gettid() : -1; }
