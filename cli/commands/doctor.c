/* verbsfuzz doctor */
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/replay/catalogue.h"
#include "cli/replay/runner.h"
#include "real/cuda.h"
#include "real/host.h"

#define WANTED_LOCKED_BYTES (256 << 20)

static struct host host;
static json_object *checks;

/* Takes @found. @remedy is for when it is not @good. */
static void check(const char *name, bool good, char *found, const char *remedy)
{
	json_object *entry = json_append_object(checks);

	json_put_text(entry, "name", name);
	json_put_flag(entry, "ok", good);
	json_put(entry, "found", json_from_path(found));
	json_put_text(entry, "remedy", good ? NULL : remedy);
	free(found);
}

static bool check_node(const char *name, const char *path, int flags, const char *remedy)
{
	bool good = !access(path, flags);

	check(name, good, good ? text_of("%s", path) : text_of("%s: %m", path), remedy);
	return good;
}

/* The name of the file that @pattern leads to holds the version. */
static bool check_file(const char *name, const char *pattern, const char *remedy)
{
	glob_t found = {};
	char *file =
		glob(pattern, GLOB_BRACE, NULL, &found) ? NULL : realpath(found.gl_pathv[0], NULL);

	check(name, file, text_of("%s", file ?: "not installed"), remedy);
	globfree(&found);
	free(file);
	return file;
}

#define LIBRARY(name) "{/usr/local/lib,/usr/lib/x86_64-linux-gnu,/usr/lib64,/usr/lib}/" name

static void check_devices(void)
{
	if (!host.device_count)
		check("RDMA device", false, text_of("none"),
		      "load the NIC's driver and ib_uverbs, or use --backend vm");
	for (const struct host_device *device = host.devices;
	     device < host.devices + host.device_count; device++)
		check("RDMA device", device->accessible && device->port,
		      text_of("%s (%s), %s, %s", device->name, device->driver, device->node,
			      device->port ? "a port is active" : "no port is active"),
		      device->accessible ? "bring up its link; until then, traffic is skipped" :
					   "get read and write access to that node");
	if (!host.gpu_count)
		check("GPU", false, text_of("none"), "'modprobe vgem' gives dumb buffers");
	for (const struct host_gpu *gpu = host.gpus; gpu < host.gpus + host.gpu_count; gpu++)
		check("GPU", gpu->accessible && gpu->kind != GPU_OTHER,
		      text_of("card%d (%s)", gpu->card, gpu->driver),
		      gpu->kind == GPU_OTHER ? "no op uses this driver's DRM nodes" :
					       "join the groups render and video");
}

static void check_locked_memory(void)
{
	struct rlimit limit = {};

	getrlimit(RLIMIT_MEMLOCK, &limit);
	check("locked memory", limit.rlim_cur >= WANTED_LOCKED_BYTES,
	      limit.rlim_cur == RLIM_INFINITY ? text_of("unlimited") :
						text_of("%ju KiB", (uintmax_t)limit.rlim_cur >> 10),
	      "raise it with 'ulimit -l 262144', or large registrations may fail");
}

static void check_kernel_log(void)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_CLOEXEC);

	check("kernel log", fd >= 0, fd < 0 ? text_of("/dev/kmsg: %m") : text_of("/dev/kmsg"),
	      "run with CAP_SYSLOG, or kernel warnings go unseen");
	if (fd >= 0)
		close(fd);
}

static bool check_cuda(void)
{
	const char *problem = cuda_try(0);

	check("CUDA driver", !problem, text_of("%s", problem ?: "GPU 0 exports dma-bufs"),
	      "only an NVIDIA GPU needs it, with the open kernel modules");
	return !problem;
}

/* What the host has of what ops need */
struct means {
	bool heap, udmabuf, cuda;
};

static bool has_gpu(unsigned int drivers)
{
	for (size_t i = 0; i < host.gpu_count; i++)
		if (host.gpus[i].accessible && drivers & BIT(host.gpus[i].kind))
			return true;
	return false;
}

/* An op that only some providers have is counted on for those alone. */
static bool has_device_for(const json_object *op, bool traffic)
{
	for (size_t i = 0; i < host.device_count; i++) {
		enum provider_id id = host_provider(&host.devices[i]);

		if (!host.devices[i].accessible || (traffic && !host.devices[i].port))
			continue;
		if (id == PROVIDER_COUNT ? json_count(json_get(op, "providers")) == PROVIDER_COUNT :
					   catalogue_op_suits(op, id))
			return true;
	}
	return false;
}

static bool can_confirm(const json_object *op, const struct means *means)
{
	bool any_gpu = has_gpu(BIT(GPU_OTHER) - 1);
	const struct {
		const char *names;
		bool possible;
	} rows[] = {
		{ "@(remove_device|gc.*|[[:upper:]]*)", false },
		{ "@(memory|free|munmap|mmap|cpu_*)", true },
		{ "dma_heap_alloc", means->heap },
		{ "udmabuf_create", means->udmabuf },
		{ "cuda_alloc", means->cuda },
		{ "@(close|dup|lseek|unmap|dmabuf_map|dmabuf_sync)",
		  means->heap || means->udmabuf || any_gpu },
		{ "amdgpu_*", has_gpu(BIT(GPU_AMDGPU)) },
		{ "radeon_*", has_gpu(BIT(GPU_RADEON)) },
		{ "dmabuf_*", has_gpu(BIT(GPU_AMDGPU) | BIT(GPU_I915)) },
		{ "@(drm*|gem_*|open_gpu)", any_gpu },
		{ "@(*connect|send|rdma_*|*_recv|*bind_mw|*invalidate|check_keys)",
		  has_device_for(op, true) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (!fnmatch(rows[i].names, json_text(op, "name"), FNM_EXTMATCH))
			return rows[i].possible;
	return has_device_for(op, false);
}

/* Any runner can list its ops, and a build may have only one. */
static json_object *ask_ops(void)
{
	char *path = own_path("libexec/runner-system");
	json_object *request = request_named("ops"), *reply;
	struct runner runner;

	if (access(path, X_OK)) {
		free(path);
		return runner_ask(request);
	}
	runner_start(&runner, (char *[]){ path, NULL });
	reply = runner_exchange(&runner, request, 0);
	runner_stop(&runner, false);
	json_object_put(request);
	free(path);
	return reply;
}

static void print_ops(const char *heading, const json_object *names)
{
	char *text = text_of("%s", "");
	json_object *name;

	for_each_element(name, names) {
		char *longer =
			text_of("%s%s%s", text, *text ? " " : "", json_object_get_string(name));

		free(text);
		text = longer;
	}
	printf("\n%s (%zu):\n", heading, json_count(names));
	print_paragraph("    ", text);
	free(text);
}

static void print_report(const json_object *report)
{
	json_object *entry;

	for_each_element(entry, checks) {
		printf("%-7s %-14s %s\n", json_flag(entry, "ok") ? "ok" : "missing",
		       json_text(entry, "name"), json_text(entry, "found"));
		if (json_text(entry, "remedy"))
			printf("%23s%s\n", "", json_text(entry, "remedy"));
	}
	print_ops("Ops that this host has the devices to confirm", json_get(report, "can_confirm"));
	print_ops("Ops that it would skip", json_get(report, "cannot_confirm"));
}

static enum exit_status doctor(int count, char **operands)
{
	json_object *report = json_object_new_object(), *catalogue, *op;
	struct means means;

	if (count)
		die(EXIT_USAGE, "doctor takes no '%s'", operands[0]);
	catalogue = ask_ops();
	host_survey(&host);
	checks = json_put_array(report, "checks");
	check("kernel", true, text_of("Linux %s", host.release), NULL);
	check_devices();
	means.cuda = check_cuda();
	means.heap = check_node("dma-heap", "/dev/dma_heap/system", R_OK,
				"needs CONFIG_DMABUF_HEAPS_SYSTEM, and read access");
	means.udmabuf = check_node("udmabuf", "/dev/udmabuf", R_OK | W_OK,
				   "needs CONFIG_UDMABUF, and the group kvm");
	check_locked_memory();
	check_kernel_log();
	check("this build", true, text_of("rdma-core %s", json_text(catalogue, "rdma_core")), NULL);
	check_file("libibverbs", LIBRARY("libibverbs.so.1"),
		   "--libs system needs libibverbs-dev and ibverbs-providers");
	check_file("libdrm", LIBRARY("libdrm.so.2"), "--libs system needs libdrm-dev");
	check_file("QEMU", "/usr/{local/,}bin/qemu-system-x86_64",
		   "--backend vm needs qemu-system-x86, and installs it if it may");
	check_node("KVM", "/dev/kvm", R_OK | W_OK, "only --accel kvm needs it; join the group kvm");
	json_put_array(report, "can_confirm");
	json_put_array(report, "cannot_confirm");
	for_each_element(op, json_get(catalogue, "ops"))
		json_append_text(
			json_get(report, json_flag(op, "supported") && can_confirm(op, &means) ?
						 "can_confirm" :
						 "cannot_confirm"),
			json_text(op, "name"));
	if (json_wanted)
		print_json(report);
	else
		print_report(report);
	json_object_put(catalogue);
	json_object_put(report);
	return EXIT_CLEAN;
}

const struct subcommand doctor_command = {
	.name = "doctor",
	.summary = "say what this host can confirm, and how to mend what it lacks",
	.usage = "[OPTION...]",
	.help = "Lists the devices, GPUs, libraries, permissions and limits that --backend real and\n"
		"--backend vm depend on. It changes nothing, and opens no device but an NVIDIA\n"
		"GPU, to try one export.\n\n",
	.run = doctor,
};
