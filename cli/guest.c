/* The QEMU guest. Its runner is on a virtio port, and its console is QEMU's stderr. */
#include <string.h>
#include <unistd.h>

#include "cli/backend.h"
#include "cli/runner.h"

/* An oops ends the guest at once. Slab debugging is on, less the stack tracking, which is slow. */
static char kernel_arguments[] =
	"console=ttyS0 loglevel=5 panic=-1 oops=panic slub_debug=FZP hugepages=8 "
	"mitigations=off nokaslr ipv6.disable_ipv6=1 printk.time=0 no_timer_check";

char *const *guest_command(const char *runner, const char *kernel, const char *accelerator)
{
	/* clang-format off */
	static char *arguments[] = {
		"qemu-system-x86_64", "-accel", NULL, "-kernel", NULL, "-initrd", NULL,
		"-append", kernel_arguments,
		"-m", "1024", "-nodefaults", "-no-user-config", "-no-reboot",
		"-display", "none", "-nic", "none",
		"-chardev", "file,id=console,path=/dev/stderr,append=on", "-serial", "chardev:console",
		"-chardev", "socket,id=runner,fd=0", "-device", "virtio-serial-pci",
		"-device", "virtserialport,chardev=runner,nr=1",
		NULL
	};
	/* clang-format on */
	static char *folder;

	if (kernel && access(kernel, R_OK))
		die(EXIT_USAGE, "--kernel %s: %m", kernel);
	if (!strcmp(accelerator, "kvm") && access("/dev/kvm", R_OK | W_OK))
		die(EXIT_UNAVAILABLE, "/dev/kvm: %m; leave out --accel to use software emulation");
	if (access(runner, X_OK))
		die(EXIT_UNAVAILABLE, "%s: %m; run scripts/build", runner);
	folder = run_script((const char *[]){ "guest", runner, kernel, NULL });
	arguments[2] = (char *)accelerator;
	arguments[4] = text_of("%s/vmlinuz", folder);
	arguments[6] = text_of("%s/initramfs", folder);
	return arguments;
}
