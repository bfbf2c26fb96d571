/* cpsim profile: becomes cpsim-profile, so that only it needs LLVM. */
#include "sim/cli/cli.h"
#include "traces/record/request.h"

#include <errno.h>
#include <unistd.h>

bool cli_profile(GStrv *arguments, GError **error)
{
    g_free(**arguments);
    **arguments = options_beside_program(REQUEST_PROFILER);
    execv(**arguments, *arguments);
    return FAIL(error, "cannot run %s: %s", **arguments, g_strerror(errno));
}
