/* The examples in --help, the manual page and bash's completion. */
#include "tests/support.h"

static const char *example_of(const char *command)
{
    const char *heading = "Example:\n  ";
    const char *help = succeed("cpsim %s --help", command).out;

    assert_contains(help, heading);
    return strstr(help, heading) + strlen(heading);
}

TEST(the_examples_of_the_help_work)
{
    const char *commands[] = {"record", "run",    "kernels", "explain",
                              "check",  "advise", "compare", "plot",
                              "table",  "export", "devices", "import",
                              "sweep",  "answer", "report",  "merge"};

    write_file("my-program",
               "#!/bin/sh\nexec " BUILD_FOLDER "/examples/steps barrier\n");
    succeed("rm -f cpsim.db; chmod +x my-program; cp " SOURCE_FOLDER
            "/tests/kineto/tuning/pageable.json.gz profile.json.gz");
    for (int shard = 1; shard <= 2; shard++)
        succeed("cpsim sweep " EXAMPLES "/steps-barrier.trace -d h100,a100 "
                "--shard %d/2 --db shard%d.db",
                shard, shard);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        succeed("%s", example_of(commands[i]));
    succeed("cpsim record -o my.trace --no-profile --keep-inputs inputs "
            "./my-program; %s",
            example_of("profile"));
}

TEST(help_takes_the_name_of_a_command)
{
    assert_string_equal(succeed("cpsim help run").out,
                        succeed("cpsim run --help").out);
}

TEST(the_manual_has_each_command_with_its_options)
{
    const char *page = read_file(BUILD_FOLDER "/cpsim.1");

    assert_contains(page, ".SS profile\n");
    assert_contains(page, ".SS calibrate\n");
    assert_contains(page, ".TP\n.B \\-\\-no\\-db\nDo not store the run\n");
}

/* The last word is the one being typed. */
static const char *completed(const char *words)
{
    write_file("complete.bash",
               format(". " SOURCE_FOLDER "/sim/cli/completion/cpsim\n"
                      "COMP_WORDS=(cpsim %s)\n"
                      "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                      "_cpsim cpsim \"${COMP_WORDS[-1]}\" "
                      "\"${COMP_WORDS[-2]}\"\n"
                      "echo -n \"${COMPREPLY[*]}\"\n",
                      words));
    return succeed("bash complete.bash").out;
}

TEST(bash_completes_commands_options_kinds_and_devices)
{
    assert_string_equal(completed("ex"), "explain export");
    assert_string_equal(completed("run --d"), "--device --db");
    assert_string_equal(completed("run my.trace -d h"), "h100 h200");
    assert_string_equal(completed("plot s"), "sensitivity");
    assert_string_equal(completed("table c"), "commands");
    assert_string_equal(completed("run my"), "");
    assert_string_equal(completed("record -o t -- ./program --v"), "");
}

void test_help(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_of_the_help_work),
        cmocka_unit_test(help_takes_the_name_of_a_command),
        cmocka_unit_test(the_manual_has_each_command_with_its_options),
        cmocka_unit_test(bash_completes_commands_options_kinds_and_devices),
    };

    RUN_TESTS(tally, tests);
}
