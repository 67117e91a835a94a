/* What every call into librdmacm starts and ends with. */
#include "fuzz/ops/cm/cm.h"

#include "seam/state/state.h"

static PROGRAM_STATE bool has_devices;

static bool open_devices(void)
{
	struct ibv_context **list = rdma_get_devices(NULL);
	bool any = list && *list;

	if (list)
		rdma_free_devices(list);
	return any;
}

static bool suits_every_device(void)
{
	for (unsigned int index = 0; index < settings_devices(seam.settings); index++)
		if (!provider_has(settings_provider(seam.settings, index), CAP(DATA_PATH)))
			return false;
	return true;
}

bool cm_begin(struct step *step)
{
	if (skip_if_short(step, SHORT_OF_CALL, seam.backend->is_real,
			  "librdmacm's ops run only on the mock") ||
	    skip_if(step, !suits_every_device(), "librdmacm's ops need devices that do work") ||
	    skip_if(step, removed_devices(), "librdmacm cannot report that a destroy has failed"))
		return false;
	current->releases = true;
	/* The other targets try the failures of opening a device. */
	if (!seam.keeps_contexts) {
		seam.keeps_contexts = true;
		if (step->call->op->areas == AREA_CM)
			SAY("struct ibv_context **$.devices = rdma_get_devices(NULL);\nNEED($.devices);\n"
			    "rdma_free_devices($.devices);");
		has_devices = CALL_UNFAULTED(open_devices()) && !current->exhausted;
		descriptors_keep();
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
