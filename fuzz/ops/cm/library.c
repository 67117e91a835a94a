/* What every call into librdmacm starts and ends with. */
#include "fuzz/ops/cm/cm.h"

#include "seam/state/state.h"

static PROGRAM_STATE bool has_devices;

/* Returns how many there are, or -1. */
static int open_devices(void)
{
	int count;
	struct ibv_context **list = rdma_get_devices(&count);

	if (!list)
		return -1;
	rdma_free_devices(list);
	return count;
}

/* After a failure any later call may open a device, and would then seem to leak it. */
static void keep_devices(int count)
{
	has_devices = count == (int)settings_devices(seam.settings) && !current->exhausted &&
		      !current->faults_fired;
	descriptors_keep();
}

static bool suits_every_device(void)
{
	for (unsigned int index = 0; index < settings_devices(seam.settings); index++)
		if (!provider_has(settings_provider(seam.settings, index), CAP(DATA_PATH)))
			return false;
	return true;
}

static bool can_run(struct step *step)
{
	if (skip_if_short(step, SHORT_OF_CALL, seam.backend->is_real,
			  "librdmacm's ops run only on the mock") ||
	    skip_if(step, !suits_every_device(), "librdmacm's ops need devices that do work") ||
	    skip_if(step, removed_devices(), "librdmacm cannot report that a destroy has failed"))
		return false;
	current->releases = true;
	return true;
}

static void get_devices(struct step *step)
{
	int count;

	if (!can_run(step) || skip_if(step, seam.keeps_contexts, "the devices are open already"))
		return;
	seam.keeps_contexts = true;
	unsure_if(step, true);
	count = CALL(step, open_devices());
	cm_returned(step, MIN(count, 0));
	keep_devices(count);
}

CM_OP(rdma_get_devices, .number = 408,
      .summary = "open the devices, as the first call otherwise does with no fault",
      .reaches = OPENS_DEVICES, .convention = RETURNS_STATUS, .source = "open_cm_devices()",
      .run = get_devices);

bool cm_begin(struct step *step)
{
	if (!can_run(step))
		return false;
	if (!seam.keeps_contexts) {
		seam.keeps_contexts = true;
		if (step->call->op->areas == AREA_CM)
			SAY("NEED(!open_cm_devices());");
		keep_devices(CALL_UNFAULTED(open_devices()));
	}
	return !skip_if(step, !has_devices, "librdmacm cannot open the devices");
}

bool cm_begin_bound(struct step *step)
{
	const struct rdma_cm_id *id = pointer(step, "id");

	return cm_begin(step) && !skip_if(step, !id->verbs, "the id has no device yet");
}

bool cm_begin_completing(struct step *step)
{
	const struct object *id = object(step, "id");

	return cm_begin(step) &&
	       !skip_if(step, is_synchronous(id) && id_state_of(id)->listens,
			"a synchronous listener's events are for rdma_get_request()");
}

bool cm_returned(struct step *step, int result)
{
	int error = step->error;

	verify_harmless(!result || result == -1, "the value that it returns",
			"status && status != -1");
	if (returned(step, result))
		return true;
	step->error = error;
	return false;
}
