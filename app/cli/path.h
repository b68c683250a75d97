// What the two files of solvarium-cli path share.
#pragma once

#include "app/cli/cli.h"
#include "engine/path/report.h"

typedef struct {
    SvPathOptions options;
    char *from, **to, **markers;
} SvPathRequest;

// The command line's ends replace the map's own, and its markers are added.
gboolean sv_path_request_place(const SvPathRequest *request, SvPathWorld *world, GError **error);
SvPathLayout sv_path_layout_of(const SvCli *cli);

SvExit sv_path_check_levels(SvCli *cli, const SvPathRequest *request);
