#include "engine/enps/digits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Wide;

typedef struct {
    guint64 digits;
    int exponent; // of ten
} Decimal;

enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17, MOST_FIVES = 27, MANTISSA_BITS = 53 };

static Decimal by_library(double value) {
    static const char *const formats[] = {"%.14e", "%.15e", "%.16e"};
    char text[G_ASCII_DTOSTR_BUF_SIZE], *exponent;
    int extra = 0;
    while (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[extra], value), NULL) !=
               value &&
           FEWEST_DIGITS + extra < MOST_DIGITS)
        extra++;
    text[1] = text[0]; // over the point
    guint64 digits = strtoull(text + 1, &exponent, 10);
    return (Decimal){digits, (int)strtol(exponent + 1, NULL, 10) - (FEWEST_DIGITS - 1) - extra};
}

static guint64 five_to(int power) {
    guint64 result = 1;
    for (guint64 square = 5; power; power /= 2, square *= square)
        result *= power % 2 ? square : 1;
    return result;
}

// printf and strtod take ten times as long as the step that made a value. For everyday sizes,
// value * 10^places is exact in 128 bits, and so is the test that its rounding reads back.
static Decimal shortest(double value) {
    if (value < 1e-10 || value >= 1e14)
        return by_library(value);
    int twos;
    guint64 mantissa = (guint64)(frexp(value, &twos) * 0x1p53);
    int places = FEWEST_DIGITS - 1 - (int)floor(log10(value));
    for (guint64 fives = five_to(places); places <= MOST_FIVES; places++, fives *= 5) {
        int shift = MANTISSA_BITS - twos - places;
        if (shift <= 0)
            break;
        Wide exact = (Wide)mantissa * fives, digits = (exact + ((Wide)1 << (shift - 1))) >> shift;
        Wide rounded = digits << shift, error = rounded > exact ? rounded - exact : exact - rounded;
        // Below a power of two, doubles lie twice as close.
        gboolean is_tight = rounded < exact && mantissa == (guint64)1 << (MANTISSA_BITS - 1);
        if (error * (is_tight ? 4 : 2) < fives)
            return (Decimal){(guint64)digits, -places};
    }
    return by_library(value);
}

static char *put(char *at, const char *text, int length) {
    return (char *)memcpy(at, text, length) + length;
}

static char *put_zeros(char *at, int count) {
    return (char *)memset(at, '0', count) + count;
}

static void append(GString *out, double value, gboolean may_use_exponent) {
    double size = fabs(value);
    gboolean is_whole = size < 1e15 && size == (double)(gint64)size;
    Decimal decimal = is_whole ? (Decimal){(guint64)size} : shortest(size);
    for (; !is_whole && decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    char room[MOST_DIGITS + 4], *digits = room + sizeof room;
    do
        *--digits = (char)('0' + decimal.digits % 10);
    while (decimal.digits /= 10);
    int count = (int)(room + sizeof room - digits), point = count + decimal.exponent;
    int exponent = may_use_exponent && (point < -3 || point > 16) ? point - 1 : 0;
    point -= exponent;

    char text[400], *at = put(text, "-", value < 0);
    if (point <= 0)
        at = put(put_zeros(put(at, "0.", 2), -point), digits, count);
    else if (point >= count)
        at = put_zeros(put(at, digits, count), point - count);
    else
        at = put(put(put(at, digits, point), ".", 1), digits + point, count - point);
    g_string_append_len(out, text, at - text);
    if (exponent)
        g_string_append_printf(out, "e%+03d", exponent);
}

void sv_enps_append_number(GString *out, double value) {
    if (isfinite(value))
        append(out, value, TRUE);
    else
        g_string_append(out, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
}

void sv_enps_append_plain_number(GString *out, double value) {
    append(out, value, FALSE);
    // Without a point, Python would hold it as an integer, with more digits than a double.
    if (fabs(value) >= 1e15 && value == floor(value))
        g_string_append(out, ".0");
}
