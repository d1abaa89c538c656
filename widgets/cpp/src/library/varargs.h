#pragma provides __lab_next_argument va_list
// <stdarg.h>. What goes to a `...` lies in an array, eight bytes to a value, with floats as doubles.

typedef unsigned long* va_list;
template <class T> T __lab_next_argument(va_list& list) { return *(T*)list++; }
