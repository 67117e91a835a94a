/* uverbs requests: decodes each, checks it, lets it fail or run, and books its effect.
 */
#include <errno.h>
#include <inttypes.h>

#include <rdma/rdma_user_ioctl_cmds.h>

#include "abi/cm.h"
#include "base/sanitizer.h"
#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"

/* A uverbs request on its way to the backend. */
struct submission {
	const struct descriptor *descriptor;
	struct uverbs_request request;
	void *data;
	size_t size; /* of a write() */
};

/* EINVAL and EIO stand for firmware errors; EBUSY, for another thread that is using the object. */
static const int making_errors[] = { ENOMEM, EIO, EINVAL, EAGAIN, 0 };
static const int destroying_errors[] = { EIO, EBUSY, EINVAL, 0 };
static const int busy_errors[] = { EBUSY, 0 };
static const int removal_errors[] = { EIO, 0 };
static const int no_errors[] = { 0 };
static const int doorbell_errors[] = { ENOMEM, 0 };

static bool has_verb(const struct uverbs_request *request, enum verb verb)
{
	return request->command && !request->error && request->command->verb == verb;
}

static bool is_intended(const struct uverbs_request *request)
{
	const struct intent *intent = &current->intent;

	return intent->stated && request->command && !request->error &&
	       request->command->verb == intent->verb;
}

static uint64_t value_sent(const struct uverbs_request *request, enum field field)
{
	uint64_t sent = request_get(request, field);

	/* To leave a descriptor out is to send -1. */
	if (field == FIELD_FD && !request_has(request, field))
		return UINT64_MAX;
	/* The library strips optional access bits for a kernel that would refuse them. */
	if (field == FIELD_ACCESS)
		sent |= current->intent.value[field] & IB_UVERBS_ACCESS_OPTIONAL_RANGE;
	return sent;
}

static void check_intent(const struct uverbs_request *request)
{
	const struct intent *intent = &current->intent;

	for_each_field(field, intent->present | intent->absent) {
		uint64_t sent = value_sent(request, field), meant = intent->value[field];
		bool unwanted = intent->absent & FIELD_BIT(field);

		if (unwanted ? !request_has(request, field) : sent == meant)
			continue;
		/* A call that cannot finish may take back what the kernel has done for it. */
		current->intent_undone |= current->intent_met && current->failures;
		if (current->intent_undone)
			return;
		if (unwanted)
			finding_assert_fatal(FINDING(EXTRA_FIELD, .of_call = true),
					     "%s carries %s %#" PRIx64, request->command->name,
					     field_name(field), request_get(request, field));
		finding_assert_fatal(FINDING(FIELD_DIFFERS, .of_call = true),
				     "%s carries %s %#" PRIx64 " in place of %#" PRIx64,
				     request->command->name, field_name(field), sent, meant);
	}
}

static _Noreturn void assert_initialised(const char *request, const char *part, long offset)
{
	finding_assert_fatal(FINDING(UNINITIALISED_REQUEST),
			     "nothing has written byte %ld of the %s in %s", offset, part, request);
}

/* A mask says which members count, or the opcode of a work request does. */
static bool is_read_in_part(const struct uverbs_request *request, enum field field)
{
	enum verb verb = request->command->verb;

	if (verb == VERB_RING_DOORBELL || verb == VERB_POST_RECV || verb == VERB_POST_SRQ_RECV)
		return field == FIELD_BODY || field == FIELD_DRIVER_IN;
	return (verb == VERB_MODIFY_QP || verb == VERB_MODIFY_SRQ || verb == VERB_MODIFY_WQ) &&
	       field != FIELD_HANDLE && field != FIELD_FLAGS;
}

/* Only what a kernel reads: a request may have padding, and members that its mask leaves out. */
static void check_initialised(const struct uverbs_request *request)
{
	for (enum field field = 0; field <= FIELD_DRIVER_IN; field++) {
		const void *place = &request->value[field];
		long offset;

		if (!request_has(request, field) || is_read_in_part(request, field))
			continue;
		if (field >= FIELD_SCALARS)
			place = to_pointer(request->value[field]);
		offset = first_uninitialised(place, request->size[field]);
		if (offset < 0)
			continue;
		/* Most drivers ignore their reserved members. MSan still sees any use that a model
		 * makes. */
		if (field == FIELD_DRIVER_IN &&
		    !provider_has(request->provider, CAP(READS_RESERVED)))
			finding_assert(FINDING(UNINITIALISED_RESERVED),
				       "nothing has written byte %ld of the driver's data in %s",
				       offset, request->command->name);
		else
			assert_initialised(request->command->name, field_name(field), offset);
	}
}

static int send_request(struct submission *submission)
{
	int fd = submission->descriptor->fd;
	ssize_t written;

	if (submission->request.transport != TRANSPORT_WRITE)
		return seam.backend->ioctl(fd, RDMA_VERBS_IOCTL, submission->data,
					   &submission->request);
	written = seam.backend->write(fd, submission->data, submission->size, &submission->request);
	return written < 0 ? (int)written : 0;
}

static enum fault_kind fault_kind_of(const struct uverbs_request *request)
{
	return request->transport == TRANSPORT_WRITE ? FAULT_WRITE : FAULT_IOCTL;
}

/* The core refuses to destroy these while a user that the caller has forgotten is left. */
static bool may_be_busy(const struct provider *provider, enum object_type type)
{
	return type == OBJECT_PD || type == OBJECT_CQ || type == OBJECT_WQ || type == OBJECT_XRCD ||
	       type == OBJECT_RWQ_TABLE || type == OBJECT_COUNTERS ||
	       (type == OBJECT_QP && provider_has(provider, CAP(MULTICAST)));
}

static const int *errors_of(enum verb verb)
{
	switch (verb) {
	case VERB_RING_DOORBELL:
	case VERB_POST_RECV:
	case VERB_POST_SRQ_RECV:
		return doorbell_errors;
	/* The core ignores the driver's answer, or has all that it needs. */
	case VERB_ARM_CQ:
	case VERB_POLL_CQ:
		return no_errors;
	default:
		return making_errors;
	}
}

static const int *possible_errors(const struct uverbs_request *request,
				  const struct kernel_object *doomed)
{
	const struct provider *provider = request->provider;

	if (request->command->verb == VERB_QUERY_DEVICE &&
	    !provider_has(provider, CAP(QUERIES_FIRMWARE)))
		return no_errors;
	if (!doomed)
		return errors_of(request->command->verb);
	if (!(provider->unfailing_destroys & BIT(doomed->type)))
		return destroying_errors;
	/* Where the driver ignores the firmware, only a device that is gone gives EIO. */
	if (setting(SETTING_DISASSOC_DESTROY))
		return may_be_busy(provider, doomed->type) ? destroying_errors : removal_errors;
	return may_be_busy(provider, doomed->type) ? busy_errors : no_errors;
}

static int planned_fault(const struct submission *submission, const struct kernel_object *doomed)
{
	const struct uverbs_request *request = &submission->request;

	if (!request->command || request->error || request->command->cannot_fail)
		return 0;
	/*
	 * If the destroy on an error path fails as well, there is nothing that a library could do.
	 * Nor is there once it has destroyed the caller's object, and goes on to those that it made
	 * for itself.
	 */
	if (doomed && (doomed->made.call == current->index || !doomed->claimed))
		return 0;
	if (!seam.backend->implements(submission->descriptor->fd, request))
		return 0;
	return fault_point(fault_kind_of(request), possible_errors(request, doomed));
}

static void book(const struct submission *submission)
{
	struct event event;

	uverbs_event(&submission->request, &event);
	if (event.new_fd >= 0)
		descriptor_add(event.new_fd, NULL);
	objects_apply(submission->descriptor, &event);
}

static int pass(struct submission *submission)
{
	const struct uverbs_request *request = &submission->request;
	const struct kernel_object *doomed = NULL;
	bool gone_anyway;
	char text[300];
	int error;

	if (WITH_MSAN && request->command && !request->error)
		check_initialised(request);
	if (seam.on_trace)
		uverbs_describe(request, text, sizeof(text));
	if (has_verb(request, VERB_DESTROY))
		doomed = objects_check_destroy(submission->descriptor->file, request->command->type,
					       request_get(request, FIELD_HANDLE));
	if (is_intended(request))
		check_intent(request);

	error = planned_fault(submission, doomed);
	if (error == -EIO && seam.backend->fail_in_firmware)
		seam.backend->fail_in_firmware(submission->descriptor->fd, request);
	if (!error) {
		error = send_request(submission);
		/* The library probes with a malformed request, whose refusal says nothing. */
		if (!request->error)
			seam_note_refusal(fault_kind_of(request), error);
	}
	/*
	 * Whoever sets RDMAV_ALLOW_DISASSOC_DESTROY says that EIO from a destroy means that the
	 * kernel has dropped the object, and from a detach that it has left the group. An injected
	 * EIO must then be true to that.
	 */
	gone_anyway = (doomed || has_verb(request, VERB_DETACH_MCAST)) && error == -EIO &&
		      setting(SETTING_DISASSOC_DESTROY);
	if (gone_anyway && !(removed_devices() & BIT(current->device))) {
		int refusal = send_request(submission);

		gone_anyway = !refusal;
		error = refusal ?: error;
	}
	TRACE("%s -> %s", text, error ? error_name(-error) : "ok");
	if (!error || gone_anyway)
		book(submission);
	if (is_intended(request))
		current->intent_met =
			!error || (gone_anyway && has_verb(request, VERB_DETACH_MCAST));
	return error;
}

static const struct descriptor *uverbs_descriptor(int fd)
{
	const struct descriptor *descriptor = descriptor_find(fd);

	return descriptor && descriptor->open && descriptor->file->is_uverbs ? descriptor : NULL;
}

int seam_ioctl(int fd, unsigned long number, void *argument)
{
	struct submission submission;

	submission.descriptor = uverbs_descriptor(fd);
	if (!submission.descriptor || number != RDMA_VERBS_IOCTL)
		return seam_buffer_ioctl(fd, number, argument);
	submission.data = argument;
	uverbs_decode_ioctl(&submission.request, argument, settings_release(seam.settings));
	/* write() does not name the driver, but the library's first request is always an ioctl. */
	submission.descriptor->file->provider = submission.request.provider;
	return pass(&submission);
}

static ssize_t write_elsewhere(int fd, const void *data, size_t size)
{
	static const int errors[] = { ENOMEM, 0 };
	const struct descriptor *descriptor = descriptor_find(fd);
	ssize_t result;

	if (!descriptor || !descriptor->open || !descriptor->file->is_cm)
		return seam.backend->write(fd, data, size, NULL);
	result = cm_command_allocates(data, size) ? fault_point(FAULT_WRITE, errors) : 0;
	result = result ?: seam.backend->write(fd, data, size, NULL);
	if (result != -EAGAIN)
		TRACE("write rdma_cm %s -> %s", cm_command_name(data, size),
		      result < 0 ? error_name((int)-result) : "ok");
	return result;
}

ssize_t seam_write(int fd, const void *data, size_t size)
{
	struct submission submission;

	submission.descriptor = uverbs_descriptor(fd);
	if (!submission.descriptor)
		return write_elsewhere(fd, data, size);
	submission.data = (void *)data;
	submission.size = size;
	uverbs_decode_write(&submission.request, data, size,
			    submission.descriptor->file->provider ?: providers[PROVIDER_COUNT]);
	return pass(&submission) ?: (ssize_t)size;
}

int seam_request(int fd, const struct uverbs_request *request)
{
	struct submission submission = { uverbs_descriptor(fd), *request };
	const struct provider **provider;

	if (!submission.descriptor)
		return -EBADF;
	provider = &submission.descriptor->file->provider;
	if (request->transport != TRANSPORT_WRITE)
		*provider = request->provider;
	submission.request.provider = *provider ?: providers[PROVIDER_COUNT];
	return pass(&submission);
}
