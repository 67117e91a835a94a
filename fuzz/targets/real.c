/* The runner of the real backend. Its first request must be "open". */
#include "real/real.h"

#include <unistd.h>

#include "base/text.h"
#include "fuzz/runner/runner.h"
#include "library_features.h"
#include "real/cuda.h"

/* The CUDA driver maps memory where ASan would forbid it. */
const char *own_asan_options(void)
{
	return USUAL_ASAN_OPTIONS ":protect_shadow_gap=0";
}

static void describe_gpus(json_object *reply, const struct choice *choice)
{
	bool cuda = choice->cuda >= 0;
	json_object *gpus = json_put_array(reply, "gpus");
	const struct host *host = &choice->host;
	long long drivers = (long long)cuda << GPU_OTHER;
	char name[96];

	for (size_t i = 0; i < host->gpu_count; i++) {
		snprintf(name, sizeof(name), "%s (card%d)", host->gpus[i].driver,
			 host->gpus[i].card);
		json_append_text(gpus, name);
		drivers |= 1LL << host->gpus[i].kind;
	}
	snprintf(name, sizeof(name), "cuda:%d", choice->cuda);
	if (cuda)
		json_append_text(gpus, name);
	json_put_number(json_get(reply, "mirror"), "gpu_drivers", drivers);
}

/* A GPU that was asked for must work. One that merely is there is left out if it does not. */
static const char *try_cuda(struct choice *choice, json_object *reply)
{
	bool is_there = choice->cuda_for_heap || !access("/dev/nvidiactl", F_OK);
	const char *problem = choice->cuda >= 0 && is_there ? cuda_try(choice->cuda) : NULL;

	if (problem)
		problem = text_of("NVIDIA GPU %d cannot be used: %s", choice->cuda, problem);
	if (problem || !is_there)
		choice->cuda = -1;
	json_put_text(reply, "cuda_problem", problem);
	return choice->cuda_for_heap ? problem : NULL;
}

static void serve_open(json_object *request, json_object *reply)
{
	static struct choice choice;
	const struct selection selection = { json_text(request, "device"),
					     json_text(request, "gpu"),
					     (int)json_number(request, "port"),
					     (int)json_number(request, "gid_index"),
					     json_flag(request, "risky") };
	const char *problem = host_choose(&choice, &selection) ?: try_cuda(&choice, reply);
	json_object *mirror;

	if (problem) {
		json_put_text(reply, "unavailable", problem);
		return;
	}
	real_use(&choice, json_number(request, "cap"));
	json_put_text(reply, "release", choice.host.release);
	json_put_text(reply, "rdma_core", RDMA_CORE_VERSION);
	json_put_text(reply, "device", choice.device ? choice.device->name : NULL);
	json_put_text(reply, "driver", choice.device ? choice.device->driver : NULL);
	json_put_text(reply, "bus_address", choice.device ? choice.device->bus_address : "");
	json_put_number(reply, "port", choice.port);
	json_put_number(reply, "gid_index", choice.gid_index);
	json_put_flag(reply, "reads_kernel_log", kernel_log_read());
	mirror = json_put(reply, "mirror", json_object_new_object());
	json_put_number(mirror, "provider", (long long)choice.machine.value[SETTING_PROVIDER]);
	json_put_number(mirror, "kernel", (long long)choice.machine.value[SETTING_KERNEL]);
	json_put_flag(mirror, "copy_on_fork", choice.machine.value[SETTING_COPY_ON_FORK]);
	json_put_flag(reply, "copy_on_fork", choice.machine.value[SETTING_COPY_ON_FORK]);
	describe_gpus(reply, &choice);
}

static void serve_log(json_object *request, json_object *reply)
{
	if (json_flag(request, "check_slabs"))
		kernel_check_slabs();
	json_put_text(reply, "kernel_log", kernel_log_read());
}

static void serve_real_run(json_object *request, json_object *reply)
{
	serve_run_apart(request, reply);
	serve_log(request, reply);
}

int main(void)
{
	execution.backend = &real_backend;
	return runner_serve((const struct service[]){
		{ "open", serve_open }, { "run", serve_real_run }, { "log", serve_log }, {} });
}
