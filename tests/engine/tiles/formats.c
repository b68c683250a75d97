#include "tests/engine/tiles/shared.h"

// The file as it would be saved, or its first mistake.
static char *reread(const char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;
    g_autoptr(SvTilePuzzles) puzzles = sv_tiles_puzzles_read_all(bytes, &error);
    if (!puzzles)
        return sv_error_describe(error, "f");
    GString *out = g_string_new(NULL);
    sv_tiles_puzzles_write(puzzles, out);
    return g_string_free(out, FALSE);
}

static void test_one_board_in_many_forms(void) {
    const char *const forms[] = {
        "1 2 3 4 5 0 7 8 6",
        "\xef\xbb\xbf# mine\r\n1,2,3,4,5,0,7,8,6 # easy\r\n\r\n",
        "1;2;3\r4;5;_\r7;8;6\r",
        "[[1, 2, 3],\n [4, 5, 0],\n [7, 8, 6]]\n",
        "123450786\n",
        "1 2 3\r\r\n4 5 0\r\r\n,,\n7 8 6\r\r\n",
        "Übung 3 for Monday;;\n;;\nt1;t2;t3\n1;2;3\n4;5;0\n7;8;6\n",
        "8-puzzle\nKorf 100\n123\n45_\n786\n",
        "1 2 3/4 5 x/7 8 6",
        "17\t1\t2\t3\t4\t5\t0\t7\t8\t6\n",
        "goal: last\n\"1.0\",\"2\",3.0,4,5,0,7,8,6\n,,,\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text = reread(forms[i]);
        g_assert_cmpstr(text, ==, "1 2 3 4 5 0 7 8 6\n");
    }
}

static void test_sizes_and_goals(void) {
    const char *const pairs[][2] = {
        {"0 1 2 3\n3 2 1 0\n", "0 1 2 3\n3 2 1 0\n"},
        {"0 1 2 3\n4 5 6 7\n", "0 1 2 3 / 4 5 6 7\n"},
        {"1 2\n3 4\n5 0\n1 2\n3 0\n", "1 2 / 3 4 / 5 0\n1 2 3 0\n"},
        {"Goal: FIRST\n1 0 2 3", "goal: first\n1 0 2 3\n"},
        {"1 0 2 3\ngoal\n3 2\n1 0\n", "goal: 3 2 1 0\n1 0 2 3\n"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *text = reread(pairs[i][0]), *again = reread(text);
        g_assert_cmpstr(text, ==, pairs[i][1]);
        g_assert_cmpstr(again, ==, text);
    }
}

static void test_mistakes(void) {
    const char *const pairs[][2] = {
        {"", "f:1:1: the file holds no board"},
        {"\n1 2 3 4 5 0 7 8 8", "f:2:17: 8 is on this board twice"},
        {"1 2 3 4 5 0 7 8 9", "f:1:17: a 3×3 board has the tiles 1 to 8"},
        {"1 2 3 4 5 0 7 8", "f:1:1: 8 numbers make no square board"},
        {"1 2 3\n4 5\n0 6 7", "f:2:1: this row has 2 tiles"},
        {"1 2 three", "f:1:5: \"three\" is not"},
        {"#REF!,2,3,0\n1,2,3,0", "f:1:1: \"#REF!\" is not"},
        {"12345678o\n123456780", "f:1:1: \"12345678o\" is not"},
        {"first 123456780\n123456780", "f:1:1: \"first\" is not"},
        {"1 -2 3 0", "f:1:3: \"-2\" is not"},
        {"1 2 3 4 5 6 / 7 8 9 10 11 0", "each side must be 2 to 5"},
        {"123456780 123456780 123456780", "the largest board is 5×5"},
        {"goal: 1 2 3 0\n123456780", "f:2:1: this board is 3×3, and the goal is 2×2"},
        {"goal: first\ngoal: last", "f:2:1: a file has only one goal"},
        {"goal:", "a goal is first, last or a board"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *message = reread(pairs[i][0]);
        sv_assert_contains(message, pairs[i][1]);
    }
}

void add_format_tests(void) {
    g_test_add_func("/tiles/one-board-in-many-forms", test_one_board_in_many_forms);
    g_test_add_func("/tiles/sizes-and-goals", test_sizes_and_goals);
    g_test_add_func("/tiles/mistakes", test_mistakes);
}
