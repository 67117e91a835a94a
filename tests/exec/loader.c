/* Loads libibverbs late, as NCCL does, and prints the name of its first device. */
#include <dlfcn.h>
#include <infiniband/verbs.h>
#include <stdio.h>

int main(void)
{
	void *library = dlopen("libibverbs.so.1", RTLD_NOW);
	struct ibv_device **(*list)(int *) = library ? dlsym(library, "ibv_get_device_list") : NULL;
	struct ibv_device **devices = list ? list(NULL) : NULL;

	return !devices || !devices[0] || puts(devices[0]->name) < 0;
}
