#include "ui/paint.h"

#include <adwaita.h>

// Light, then dark. Each has 3.2:1 contrast on its canvas, and they stay apart under the common
// kinds of colour blindness.
static const guint32 roles[][2] = {
    [SV_ROLE_CANVAS] = {0xffffff, 0x1e1e1e},    [SV_ROLE_ITEM] = {0xf6f5f4, 0x303030},
    [SV_ROLE_GRID] = {0xdeddda, 0x3d3846},      [SV_ROLE_INK] = {0x241f31, 0xf6f5f4},
    [SV_ROLE_SECONDARY] = {0x5e5c64, 0xc0bfbc}, [SV_ROLE_SELECTED] = {0x1c71d8, 0x62a0ea},
    [SV_ROLE_IN_HAND] = {0xc28308, 0xf8e45c},   [SV_ROLE_WAITING] = {0x693281, 0xa35cf5},
    [SV_ROLE_SETTLED] = {0x005f45, 0x6ff0b8},   [SV_ROLE_CONFLICT] = {0xad2e0f, 0xf66f45},
    [SV_ROLE_RULED_OUT] = {0x8e8d94, 0x8b8a90},
};

// Okabe and Ito's palette.
static const guint32 categories[SV_CATEGORIES] = {0x0072b2, 0xe69f00, 0x009e73,
                                                  0xcc79a7, 0x56b4e9, 0xd55e00};

static SvColour from_hex(guint32 hex) {
    return (SvColour){(hex >> 16) / 255.0, (hex >> 8 & 255) / 255.0, (hex & 255) / 255.0};
}

SvTheme sv_theme_current(void) {
    AdwStyleManager *style = adw_style_manager_get_default();
    SvTheme theme = {adw_style_manager_get_dark(style), adw_style_manager_get_high_contrast(style)};
    g_autofree char *font = NULL;
    g_object_get(gtk_settings_get_default(), "gtk-font-name", &font, NULL);
    g_strlcpy(theme.font, font, sizeof theme.font);
    return theme;
}

SvColour sv_theme_colour(const SvTheme *theme, SvRole role) {
    return from_hex(role >= SV_ROLE_CATEGORY ? categories[role - SV_ROLE_CATEGORY]
                                             : roles[role][theme->dark != FALSE]);
}

// Nuñez, Anderton and Renslow (2018), through five of its points.
SvColour sv_cividis(double level) {
    static const guint32 stops[] = {0x00224e, 0x434e6c, 0x7d7c78, 0xbcae6c, 0xfee838};
    double place = level > 0 ? MIN(level, 1) * 4 : 0;
    int low = MIN((int)place, 3);
    SvColour a = from_hex(stops[low]), b = from_hex(stops[low + 1]);
    place -= low;
    return (SvColour){a.red + (b.red - a.red) * place, a.green + (b.green - a.green) * place,
                      a.blue + (b.blue - a.blue) * place};
}
