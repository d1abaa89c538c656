#pragma provides char1 make_char1 char2 make_char2 char3 make_char3 char4 make_char4 uchar1 make_uchar1 uchar2 make_uchar2 uchar3 make_uchar3 uchar4 make_uchar4 short1 make_short1 short2 make_short2 short3 make_short3 short4 make_short4 ushort1 make_ushort1 ushort2 make_ushort2 ushort3 make_ushort3 ushort4 make_ushort4 long1 make_long1 long2 make_long2 long3 make_long3 long4 make_long4 ulong1 make_ulong1 ulong2 make_ulong2 ulong3 make_ulong3 ulong4 make_ulong4 longlong1 make_longlong1 longlong2 make_longlong2 longlong3 make_longlong3 longlong4 make_longlong4 ulonglong1 make_ulonglong1 ulonglong2 make_ulonglong2 ulonglong3 make_ulonglong3 ulonglong4 make_ulonglong4
#pragma needs vector_macros.h
// The vector types of the other integers.

__LAB_VECTORS(char, signed char)
__LAB_VECTORS(uchar, unsigned char)
__LAB_VECTORS(short, short)
__LAB_VECTORS(ushort, unsigned short)
__LAB_VECTORS(long, long)
__LAB_VECTORS(ulong, unsigned long)
__LAB_VECTORS(longlong, long long)
__LAB_VECTORS(ulonglong, unsigned long long)
