#pragma provides time time_t clock clock_t clockid_t clock_gettime difftime timespec timeval timezone gettimeofday suseconds_t useconds_t sleep usleep nanosleep getpid pid_t utsname uname
#pragma needs libc.h
// <time.h>, <sys/time.h> and <unistd.h>. Time is nominal, and starts at the same moment in every run.

typedef long time_t;
typedef long clock_t;
typedef int clockid_t;
typedef long suseconds_t;
typedef unsigned useconds_t;
typedef int pid_t;

struct timespec {
  time_t tv_sec;
  long tv_nsec;
};
struct timeval {
  time_t tv_sec;
  suseconds_t tv_usec;
};
struct timezone {
  int tz_minuteswest, tz_dsttime;
};

// Moves the clock on, without waiting.
void __lab_sleep(long nanoseconds);

time_t time(time_t* out) {
  time_t now = __lab_nanoseconds() / 1000000000;
  if (out) *out = now;
  return now;
}
clock_t clock() { return __lab_nanoseconds() / 1000; }
double difftime(time_t end, time_t start) { return (double)(end - start); }
int clock_gettime(clockid_t which, timespec* out) {
  long now = __lab_nanoseconds();
  out->tv_sec = now / 1000000000;
  out->tv_nsec = now % 1000000000;
  return 0;
}
int gettimeofday(timeval* out, void* zone) {
  long now = __lab_nanoseconds() / 1000;
  out->tv_sec = now / 1000000;
  out->tv_usec = now % 1000000;
  return 0;
}
int nanosleep(const timespec* length, timespec* left) {
  __lab_sleep(length->tv_sec * 1000000000 + length->tv_nsec);
  return 0;
}
int usleep(useconds_t microseconds) {
  __lab_sleep(microseconds * 1000L);
  return 0;
}
unsigned sleep(unsigned seconds) {
  __lab_sleep(seconds * 1000000000L);
  return 0;
}

pid_t getpid() { return 1; }
struct utsname {
  char sysname[65], nodename[65], release[65], version[65], machine[65];
};
int uname(utsname* out) {
  memset(out, 0, sizeof(utsname));
  strcpy(out->sysname, "Linux");
  strcpy(out->machine, "x86_64");
  return 0;
}
