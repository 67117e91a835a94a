/* Device lists and contexts. */
#include "fuzz/ops/context.h"
#include "fuzz/ops/library.h"
#include "seam/libc/libc.h"
#include "seam/state/state.h"

KIND(DEVICE_LIST, .noun = "device list", .prefix = "list", .c_type = "struct ibv_device **");
KIND(CONTEXT, .noun = "context", .prefix = "ctx", .c_type = "struct ibv_context *");

/* A failure that libibverbs shrugs off leaves it a wrong picture of the device, which it keeps. */
static PROGRAM_STATE bool device_is_misread;

bool library_tracks_fork(void)
{
	return ibv_is_fork_initialized() == IBV_FORK_ENABLED;
}

/* Exported, though only the providers' header declares it. */
int ibv_dontfork_range(void *base, size_t size);

int library_protect(struct range range)
{
	return CALL_UNFAULTED(ibv_dontfork_range(to_pointer(range.start), range.length));
}

static int free_list(struct ibv_device **list)
{
	if (list)
		ibv_free_device_list(list);
	return 0;
}

void library_drop_devices(void)
{
	seam.devices_hidden = true;
	CALL_UNFAULTED(free_list(ibv_get_device_list(NULL)));
}

static void get_device_list(struct step *step)
{
	int count = -1, found = 0;
	struct ibv_device **list = CALL(step, ibv_get_device_list(&count));

	if (!made(step, list))
		return;
	device_is_misread |= current->faults_fired || current->exhausted;
	while (list[found])
		found++;
	verify(count == found, "num_devices");
}

OP(ibv_get_device_list, .number = 1, .summary = "list the devices", .areas = AREA_IMPORT,
   .makes = KIND_DEVICE_LIST, .convention = RETURNS_NULL_AND_ERRNO,
   .source = "ibv_get_device_list(NULL)", .run = get_device_list);

static void free_device_list(struct step *step)
{
	CALL_VOID(step, ibv_free_device_list(pointer(step, "list")));
}

OP(ibv_free_device_list, .number = 2, .summary = "free a device list; its open contexts stay valid",
   .areas = AREA_IMPORT, .arguments = { OBJECT("list", DEVICE_LIST, USE_ENDS) },
   .source = "ibv_free_device_list($list)", .run = free_device_list);

/* A failure that a provider shrugs off leaves a context that can do less. */
static void context_made(struct step *step, struct ibv_context *context)
{
	if (!made(step, context))
		return;
	if (current->faults_fired || current->exhausted)
		step->result->facts |= FACT(DEGRADED);
	step->result->facts |= step->facts & FACT(DEGRADED);
}

static void doubt_environment(struct step *step)
{
	unsure_if(step, seam.settings->given[SETTING_TOTAL_UUARS] ||
				seam.settings->given[SETTING_LOW_LATENCY_UUARS]);
}

static struct ibv_device *device_named(struct ibv_device **list, const char *name)
{
	while (name && list && *list && strcmp((*list)->name, name) != 0)
		list++;
	return name && list ? *list : NULL;
}

void open_device_with(struct step *step, device_opener *opener, void *attributes)
{
	struct ibv_device **own_list =
		given(step, "list") ? NULL : CALL_UNFAULTED(ibv_get_device_list(NULL));
	unsigned int index = number(step, "device");
	struct ibv_device *device =
		device_named(own_list ?: pointer(step, "list"), seam.backend->device_name(index));
	const char *list = given(step, "list") ? "$list" : "$.list";

	if (own_list)
		SAY("struct ibv_device **$.list = ibv_get_device_list(NULL);\nNEED($.list && *$.list);");
	BIND("device", settings_devices(seam.settings) > 1 ? "device_number(%s, %u)" : "%s[%u]",
	     list, index);

	device_is_misread |= current->exhausted;
	if (device_is_misread)
		step->facts |= FACT(DEGRADED);
	doubt_environment(step);
	intend(VERB_GET_CONTEXT);
	if (!skip_if_short(step, SHORT_OF_CALL, index && seam.backend->is_real,
			   "a real backend runs one device") &&
	    !skip_if_short(step, SHORT_OF_LIBRARY,
			   !device && !seam.backend->is_real &&
				   !(BUILT_PROVIDERS & BIT(current->provider->id)),
			   "this build lacks the provider") &&
	    !skip_if(step, !device, "there is no device to open"))
		context_made(step, CALL(step, opener(device, attributes)));

	if (own_list)
		SAY("ibv_free_device_list($.list);");
	CALL_UNFAULTED(free_list(own_list));
}

static struct ibv_context *open_plainly(struct ibv_device *device, void *attributes)
{
	(void)attributes;
	return ibv_open_device(device);
}

static void open_device(struct step *step)
{
	open_device_with(step, open_plainly, NULL);
}

OP(ibv_open_device, .number = 3, .summary = "open a device, from a list or from a fresh one",
   .areas = AREA_VERBS, .makes = KIND_CONTEXT, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { LIST_ARGUMENT, DEVICE_ARGUMENT }, .source = "ibv_open_device($device)",
   .run = open_device);

static void close_device(struct step *step)
{
	returned(step, CALL(step, ibv_close_device(pointer(step, "ctx"))));
}

OP(ibv_close_device, .number = 5, .summary = "close a context", .areas = AREA_VERBS,
   .convention = RETURNS_STATUS, .arguments = { OBJECT("ctx", CONTEXT, USE_ENDS) },
   .source = "ibv_close_device($ctx)", .run = close_device);

static void fork_init(struct step *step)
{
	/* It is too late once anything has been registered, and a provider registers its own
	 * queues. */
	unsure_if(step, current->index > 0 && !(step->facts & FACT(FORK_TRACKING)));
	if (returned(step, CALL(step, ibv_fork_init())))
		verify(ibv_is_fork_initialized() != IBV_FORK_DISABLED, "fork status");
}

OP(ibv_fork_init, .number = 6, .summary = "keep registered pages from child processes",
   .areas = AREA_VERBS, .convention = RETURNS_ERRNO, .source = "ibv_fork_init()", .run = fork_init);

static void import_device(struct step *step)
{
	const struct ibv_context *original = pointer(step, "ctx");
	int fd = seam_duplicate(original->cmd_fd, 0);
	struct descriptor *descriptor = descriptor_find(fd);

	if (skip_if(step, fd < 0, "no descriptor is left for dup()"))
		return;
	descriptor->of_caller = false;
	doubt_environment(step);
	/* Such a kernel has no method for it, and says so in ways that vary. */
	unsure_if(step, settings_release(seam.settings) < RELEASE(5, 9));
	intend(VERB_QUERY_CONTEXT);
	context_made(step, CALL(step, ibv_import_device(fd)));
	if (step->status == STATUS_OK) {
		verify(((struct ibv_context *)step->result->pointer)->cmd_fd == fd, "cmd_fd");
	} else if (descriptor->open) {
		seam_close(fd);
		SAY("close($.fd);");
	} else {
		note(FINDING_FAILURE_CLOSES_FD,
		     "other failures leave it open, and the man page promises neither");
	}
}

OP(ibv_import_device, .number = 7,
   .summary = "make a second context over a dup() of the first one's descriptor",
   .areas = AREA_IMPORT | AREA_UMEM, .needs = CAP(IMPORT), .makes = KIND_CONTEXT,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { OBJECT("ctx", CONTEXT, USE_TWIN) },
   .source = "int $.fd = dup($ctx->cmd_fd);\n"
	     ">ibv_import_device($.fd)",
   .run = import_device);

static void remove_device(struct step *step)
{
	if (skip_if(step, seam.backend->remove_device(number(step, "device")),
		    "this device cannot be removed under its users"))
		return;

	returned(step, 0);
}

OP(remove_device, .number = 8,
   .summary = "unplug a device: its objects are gone, and only destroys are answered",
   .areas = AREA_VERBS, .needs = CAP(UNPLUG), .unsettles = true, .arguments = { DEVICE_ARGUMENT },
   .source = "unplug()", .run = remove_device);
