// Drives the real window with real clicks and keys, through xdotool. Each call returns once the
// window has seen its events.
#pragma once

#include "tests/support.h"
#include "ui/window.h"

void sv_ui_init(int *count, char ***arguments);
// The test gets a fresh window on the start page.
void sv_ui_add_test(const char *path, void (*test)(void));

SvWindow *sv_ui_window(void);
SvPage *sv_ui_page(void);
// Throws the window away as a crash would, and opens another.
void sv_ui_restart(void);

// The same, but without the unsaved work coming back.
void sv_ui_forget_drafts(void);

// Lets the window work until the condition holds, and fails after half a minute.
#define SV_UI_WAIT(condition)                                                              \
    for (gint64 sv_deadline = g_get_monotonic_time() + 30 * G_USEC_PER_SEC; !(condition);) \
    sv_ui_pump(sv_deadline, G_STRLOC ": " #condition)
void sv_ui_pump(gint64 deadline, const char *awaited);
// Lets it work for so long.
void sv_ui_idle(int milliseconds);

// Waits for a widget in sight, in any window or popover, with this name or this label.
GtkWidget *sv_ui_find(const char *name);
gboolean sv_ui_sees(const char *name);
// The text of a label or an entry.
const char *sv_ui_text(const char *name);

void sv_ui_click(const char *name);
// Chooses an item of a drop-down.
void sv_ui_choose(const char *name, const char *item);
// In xdotool's words, such as "ctrl+z" or "Tab Return".
void sv_ui_keys(const char *keys);
void sv_ui_type(const char *text);

// In the coordinates of the named canvas's view, or in the pixels of any other widget.
void sv_ui_click_at(const char *name, double x, double y, int button, int clicks);
void sv_ui_drag(const char *name, double from_x, double from_y, double to_x, double to_y);
// Any other xdotool command, such as "keydown shift".
void sv_ui_xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Answers the file chooser that is opening.
void sv_ui_choose_file(const char *path);
// Opens a file in a new tab, and waits for it.
void sv_ui_open(const char *path);
void sv_ui_open_example(const char *workbench_id, const char *title);
// Goes through the Export menu, where `format` is NULL except for a picture, and waits for the
// file.
void sv_ui_export(const char *item, const char *format, const char *path);

// With $SOLVARIUM_SCREENSHOTS naming a folder, saves NAME.png there, and with `both`,
// NAME-dark.png.
void sv_ui_screenshot(const char *name, gboolean both);
