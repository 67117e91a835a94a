#include "fuzz/executor/step.h"

#include "fuzz/executor/executor.h"

struct execution execution;

void (*step_on_entry)(void);

static unsigned int index_of(const struct step *step, const char *name)
{
	int index = op_argument_index(step->call->op, name);

	assert(index >= 0);
	return index;
}

uint64_t number(const struct step *step, const char *name)
{
	return call_value(step->call, index_of(step, name));
}

bool given(const struct step *step, const char *name)
{
	return call_has(step->call, index_of(step, name));
}

uint64_t number_or(const struct step *step, const char *name, uint64_t implied)
{
	unsigned int index = index_of(step, name);

	if (call_has(step->call, index))
		return step->call->values[index];
	if (transcribing)
		transcript_imply(index, implied);
	return implied;
}

struct object *object(const struct step *step, const char *name)
{
	int reference = call_reference(step->call, index_of(step, name));

	return reference < 0 ? NULL : model_object(reference);
}

void *pointer(const struct step *step, const char *name)
{
	const struct object *found = object(step, name);

	return found ? found->pointer : NULL;
}

bool takes(const struct step *step, const char *name)
{
	return op_argument_index(step->call->op, name) >= 0;
}

void invalid_if(struct step *step, bool condition, const char *reason)
{
	if (condition && !step->reason) {
		step->reason = reason;
		step->facts |= FACT(INVALID);
	}
}

void unsure_if(struct step *step, bool condition)
{
	step->unsure |= condition;
}

void doubtful_if(struct step *step, bool condition, const char *reason)
{
	if (device_has(CAP(STRICT)))
		invalid_if(step, condition, reason);
	else
		unsure_if(step, condition);
}

void intend(enum verb verb)
{
	current->intent.stated = true;
	current->intent.verb = verb;
}

void intend_field(enum field field, uint64_t value)
{
	current->intent.present |= FIELD_BIT(field);
	current->intent.value[field] = value;
}

void intend_no_field(enum field field)
{
	current->intent.absent |= FIELD_BIT(field);
}

void intend_handle(enum field field, const struct object *used)
{
	if (used)
		intend_field(field, used->in_kernel->kernel->handle);
	else
		intend_no_field(field);
}

void step_enter(struct step *step, const void *frame)
{
	if (step_on_entry)
		step_on_entry();
	step->entered = true;
	if (transcribing)
		transcript_enter();
	seam_enter_library(frame, !step->unfaulted);
	errno = 0;
}

void step_leave(struct step *step)
{
	step->error = errno;
	seam_leave_library();
}

bool returned(struct step *step, int error)
{
	step->status = error ? STATUS_FAILED : STATUS_OK;
	step->error = error;
	return !error;
}

bool returned_negative(struct step *step, long result)
{
	if (result >= 0 && current->buffer_refused)
		finding_assert_fatal(FINDING(FALSE_SUCCESS),
				     "the call succeeded, but its last request did not");
	return returned(step, result >= 0		  ? 0 :
			      result == -1 && step->error ? step->error :
							    (int)-result);
}

struct object *made(struct step *step, void *wrapper)
{
	if (!wrapper) {
		step->status = STATUS_FAILED;
		return NULL;
	}
	returned(step, 0);
	step->result->pointer = wrapper;
	model_make(step->result, step->call);
	return step->result;
}

struct object *made_in_kernel(struct step *step, void *wrapper, enum object_type type)
{
	struct object *result = made(step, wrapper);

	if (!result)
		return NULL;
	result->resource->kernel = objects_claim(type);
	if (!result->resource->kernel)
		finding_assert_fatal(FINDING(NO_KERNEL_OBJECT),
				     "the call succeeded, but left no new %s in the kernel",
				     object_type_name(type));
	return result;
}

struct object *made_counted(struct step *step, void *wrapper)
{
	struct object *alias = model_find(step->result->kind, wrapper);

	if (alias) {
		step->result->resource = alias->resource;
		alias->facts |= FACT(SHARED);
		step->result->facts |= FACT(SHARED);
	}
	return made(step, wrapper);
}

struct object *made_descriptor(struct step *step, int fd)
{
	struct descriptor *descriptor = descriptor_find(fd);

	if (fd < 0)
		return made(step, NULL);
	if (!descriptor || !descriptor->open || descriptor->made.call != current->index)
		finding_assert_fatal(FINDING(FD_NOT_OWNED,
					     .made = descriptor ? &descriptor->made : NULL,
					     .of_call = true),
				     "descriptor %d is closed, or was not opened by this call", fd);
	descriptor->of_caller = true;
	step->result->fd = fd;
	return made(step, descriptor);
}

#define NOT_AS_IMPLIED "after the call, %s is not what the caller's arguments imply"

void verify_harmless(bool condition, const char *what, const char *in_c)
{
	if (!condition)
		finding_assert(FINDING(WRONG_RESULT, what, .condition = in_c), NOT_AS_IMPLIED,
			       what);
}

void assert_wrong(const char *what, const char *in_c)
{
	finding_assert_fatal(FINDING(WRONG_RESULT, what, .condition = in_c), NOT_AS_IMPLIED, what);
}

void verify_handle(const struct object *made, uint32_t handle)
{
	verify(handle == made->in_kernel->kernel->handle, "handle");
}

void note(enum finding_kind kind, const char *detail)
{
	finding_assert(&(struct finding){ kind }, "%s", detail);
}
