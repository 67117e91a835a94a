/* The QEMU guest. Its runner is on a virtio port, and its console is QEMU's stderr. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/provider.h"
#include "cli/replay/backend.h"
#include "cli/replay/runner.h"

/* An oops ends the guest at once. Slab debugging is on, less the stack tracking, which is slow. */
static const char kernel_arguments[] =
	"console=ttyS0 loglevel=5 panic=-1 oops=panic slub_debug=FZP hugepages=8 "
	"mitigations=off nokaslr ipv6.disable_ipv6=1 printk.time=0 no_timer_check";

/* The guest has one device of a software provider, the first such unless @device names another. */
static const char *software_driver(const char *device)
{
	char choices[100] = "";
	size_t used = 0;

	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++) {
		char name[40];

		if (!providers[id]->node_desc)
			continue;
		snprintf(name, sizeof(name), "%s0", providers[id]->name);
		if (!device || !strcmp(device, name))
			return providers[id]->name;
		used += snprintf(choices + used, sizeof(choices) - used, "%s%s", used ? " or " : "",
				 name);
	}
	die(EXIT_UNAVAILABLE, "there is no RDMA device '%s'; the guest has %s", device, choices);
}

char *const *guest_command(const char *runner, const char *device, const char *kernel,
			   const char *accelerator)
{
	/* clang-format off */
	static char *arguments[] = {
		"qemu-system-x86_64", "-accel", NULL, "-kernel", NULL, "-initrd", NULL,
		"-append", NULL,
		"-m", "1024", "-nodefaults", "-no-user-config", "-no-reboot",
		"-display", "none", "-nic", "none",
		"-chardev", "file,id=console,path=/dev/stderr,append=on", "-serial", "chardev:console",
		"-chardev", "socket,id=runner,fd=0", "-device", "virtio-serial-pci",
		"-device", "virtserialport,chardev=runner,nr=1",
		NULL
	};
	/* clang-format on */
	const char *driver = software_driver(device);
	static char *folder;

	if (kernel && access(kernel, R_OK))
		die(EXIT_USAGE, "--kernel %s: %m", kernel);
	if (!strcmp(accelerator, "kvm") && access("/dev/kvm", R_OK | W_OK))
		die(EXIT_UNAVAILABLE, "/dev/kvm: %m; leave out --accel to use software emulation");
	if (access(runner, X_OK))
		die(EXIT_UNAVAILABLE, "%s: %m; run scripts/build", runner);
	setenv("VERBSFUZZ_GUEST_DRIVER", driver, true);
	folder = run_script((const char *[]){ "guest", runner, kernel, NULL });
	arguments[2] = (char *)accelerator;
	arguments[4] = text_of("%s/vmlinuz", folder);
	arguments[6] = text_of("%s/initramfs", folder);
	arguments[8] = text_of("%s rdma_driver=%s", kernel_arguments, driver);
	return arguments;
}
