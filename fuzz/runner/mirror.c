/* For a comparison: the mock as a copy of a real machine, and programs that both can run. */
#include "fuzz/program/generate.h"
#include "fuzz/runner/runner.h"

#define GENERATED_CALLS 24

void mirror_machine(const json_object *machine)
{
	struct settings *settings = &execution.program->settings, copy = {};
	uint64_t provider = json_number(machine, "provider");

	execution.hidden_gpus = machine ? ~json_number(machine, "gpu_drivers") : 0;
	if (!machine)
		return;
	if (provider >= PROVIDER_COUNT)
		provider = settings_get(settings, SETTING_PROVIDER);
	settings_set(&copy, SETTING_PROVIDER, provider);
	settings_set(&copy, SETTING_KERNEL, json_number(machine, "kernel"));
	settings_set(&copy, SETTING_COPY_ON_FORK, json_flag(machine, "copy_on_fork"));
	settings_take_machine(settings, &copy);
	/* Each side is held to the other, and not to what the program states. */
	for (size_t index = 0; index < execution.program->count; index++)
		execution.program->calls[index].expectation = EXPECT_NOTHING;
}

static void use_present_gpu(struct generator *generator, struct call *call, uint64_t gpu_drivers)
{
	int driver = op_argument_index(call->op, "driver"),
	    node = op_argument_index(call->op, "node");

	if (driver < 0 || !(gpu_drivers & ~BIT(GPU_OTHER)))
		return;
	do
		call_set(call, driver, random_below(generator, GPU_OTHER));
	while (!(gpu_drivers & BIT(call->values[driver])));
	if (node >= 0)
		call_set(call, node, !one_in(generator, 4));
}

void serve_generate(json_object *request, json_object *reply)
{
	const json_object *machine = json_get(request, "machine");
	struct program *program = execution.program;
	/* Faults come before the kernel, so they would compare nothing. */
	struct generator generator = { .plain = true,
				       .state = json_number(request, "seed"),
				       .provider = (int)json_number(machine, "provider") };

	/* For a device with no descriptor, a software provider has the least of its own. */
	if (generator.provider >= PROVIDER_COUNT)
		for (generator.provider = 0; !providers[generator.provider]->node_desc;)
			generator.provider++;
	/* One area, as a target has; windows and their traffic have the most to compare. */
	generator.areas = one_in(&generator, 3) ?
				  AREA_MW :
				  BIT(random_below(&generator, __builtin_popcount(AREA_ALL)));
	program_generate(&generator, program, GENERATED_CALLS);
	for (size_t index = 0; index < program->count; index++)
		use_present_gpu(&generator, &program->calls[index],
				json_number(machine, "gpu_drivers"));
	program_print(capture_begin(), program);
	json_put(reply, "program", capture_end());
}
