#pragma provides FILE printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf sscanf scanf fscanf puts fputs putchar putc fputc fwrite perror fflush setbuf setvbuf fopen fclose fread fgets fgetc getc getchar feof ferror fseek ftell rewind
#pragma needs libc.h
// <stdio.h>. A program writes to stdout and stderr, finds stdin empty, and can open no file.

struct FILE {
  int unused;
};

int printf(const char* format, ...);
int fprintf(FILE* file, const char* format, ...);
int sprintf(char* to, const char* format, ...);
int snprintf(char* to, size_t room, const char* format, ...);
int vprintf(const char* format, unsigned long* arguments);
int vfprintf(FILE* file, const char* format, unsigned long* arguments);
int vsprintf(char* to, const char* format, unsigned long* arguments);
int vsnprintf(char* to, size_t room, const char* format, unsigned long* arguments);
int sscanf(const char* text, const char* format, ...);

size_t fwrite(const void* items, size_t size, size_t count, FILE* file) {
  __lab_write((int)(long)file, (const char*)items, size * count);
  return count;
}
int fputs(const char* text, FILE* file) { return fprintf(file, "%s", text); }
int puts(const char* text) { return printf("%s\n", text); }
int fputc(int c, FILE* file) {
  fprintf(file, "%c", c);
  return (unsigned char)c;
}
int putc(int c, FILE* file) { return fputc(c, file); }
int putchar(int c) { return fputc(c, stdout); }
void perror(const char* text) { fprintf(stderr, "%s: %s\n", text, strerror(errno)); }
int fflush(FILE* file) { return 0; }
void setbuf(FILE* file, char* buffer) {}
int setvbuf(FILE* file, char* buffer, int mode, size_t size) { return 0; }

void __lab_note_no_input() {
  __lab_note("a program in the lab can open no file and finds its input empty, so make the data in code");
}
FILE* fopen(const char* path, const char* mode) {
  __lab_note_no_input();
  errno = ENOENT;
  return nullptr;
}
int fgetc(FILE* file) {
  __lab_note_no_input();
  return EOF;
}
int getc(FILE* file) { return fgetc(file); }
int getchar() { return fgetc(stdin); }
int scanf(const char* format, ...) { return fgetc(stdin); }
int fscanf(FILE* file, const char* format, ...) { return fgetc(file); }
size_t fread(void* items, size_t size, size_t count, FILE* file) {
  fgetc(file);
  return 0;
}
char* fgets(char* line, int room, FILE* file) {
  fgetc(file);
  return nullptr;
}
int fclose(FILE* file) { return file ? 0 : EOF; }
int feof(FILE* file) { return 1; }
int ferror(FILE* file) { return 0; }
int fseek(FILE* file, long offset, int origin) { return -1; }
long ftell(FILE* file) { return -1; }
void rewind(FILE* file) {}
