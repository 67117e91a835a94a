/* Turns the three transports into a struct uverbs_request, judging their form as the kernel does.
 */
#include <errno.h>
#include <string.h>

#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_verbs.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#include "abi/provider.h"
#include "base/sanitizer.h"

/* The four parts of a write() command, however it was sent. */
struct parts {
	struct range request, reply, driver_in, driver_out;
};

/* These three read only our own tables. */
UNCHECKED static const struct uverbs_command *find_command(const struct uverbs_command *table,
							   uint16_t object, uint32_t number)
{
	for (; table && table->name; table++)
		if (table->number == number && table->object == object)
			return table;
	return NULL;
}

UNCHECKED static const struct uverbs_slot *find_slot(const struct uverbs_slot *slots, uint16_t id)
{
	for (; slots && slots->kind; slots++)
		if (slots->place == id)
			return slots;
	return NULL;
}

UNCHECKED static const struct uverbs_slot *find_extension(const struct provider *provider,
							  const struct uverbs_command *method)
{
	for (const struct uverbs_extension *row = provider->extensions; row && row->slots; row++)
		if (row->object == method->object && row->method == method->number)
			return row->slots;
	return NULL;
}

static void set_field(struct uverbs_request *request, enum field field, uint64_t value, size_t size)
{
	request->present |= FIELD_BIT(field);
	request->value[field] = field == FIELD_FD ? (uint64_t)(int32_t)value : value;
	request->size[field] = size;
}

static uint64_t load(const void *from, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, from, size);
	return value;
}

static void start(struct uverbs_request *request, enum transport transport,
		  const struct provider *provider)
{
	memset(request, 0, offsetof(struct uverbs_request, value));
	request->reply = NULL;
	request->reply_size = 0;
	request->transport = transport;
	request->provider = provider;
}

static int decode_parts(struct uverbs_request *request, const struct parts *parts)
{
	const struct uverbs_command *command = request->command;

	if (parts->request.length < command->request_size ||
	    parts->reply.length < command->reply_size)
		return -ENOSPC;
	for (const struct uverbs_slot *slot = command->slots; slot->kind; slot++) {
		uint64_t input = parts->request.start + slot->place;

		if (slot->kind == SLOT_SCALAR)
			set_field(request, slot->field, load(to_pointer(input), slot->size),
				  slot->size);
		else if (slot->kind == SLOT_INPUT)
			set_field(request, slot->field, input,
				  slot->size ?: parts->request.length - slot->place);
		else if (parts->reply.length)
			set_field(request, slot->field, parts->reply.start + slot->place,
				  slot->size ?: parts->reply.length);
	}
	if (parts->driver_in.length)
		set_field(request, FIELD_DRIVER_IN, parts->driver_in.start,
			  parts->driver_in.length);
	if (parts->driver_out.length)
		set_field(request, FIELD_DRIVER_OUT, parts->driver_out.start,
			  parts->driver_out.length);
	if (command->unused)
		request->present &= ~command->unused(request);
	request->reply = to_pointer(parts->reply.start);
	request->reply_size = parts->reply.length;
	return 0;
}

/* verify_hdr() and ib_uverbs_write(), for an extended command */
static int split_extended(const struct ib_uverbs_cmd_hdr *header, size_t size, struct parts *parts)
{
	uint64_t body = (uintptr_t)(header + 1) + sizeof(struct ib_uverbs_ex_cmd_hdr);
	struct ib_uverbs_ex_cmd_hdr extra;

	if (size < sizeof(*header) + sizeof(extra))
		return -EINVAL;
	memcpy(&extra, header + 1, sizeof(extra));
	size -= sizeof(*header) + sizeof(extra);
	if ((header->in_words + extra.provider_in_words) * 8UL != size || extra.cmd_hdr_reserved)
		return -EINVAL;
	if (!extra.response != !(header->out_words || extra.provider_out_words))
		return -EINVAL;
	parts->request = (struct range){ body, header->in_words * 8UL };
	parts->driver_in =
		(struct range){ body + parts->request.length, extra.provider_in_words * 8UL };
	parts->reply = (struct range){ extra.response, header->out_words * 8UL };
	parts->driver_out = (struct range){ extra.response + parts->reply.length,
					    extra.provider_out_words * 8UL };
	return 0;
}

/* The same for a plain command, where the driver's data is whatever follows the core's. */
static int split_plain(const struct ib_uverbs_cmd_hdr *header, size_t size,
		       const struct uverbs_command *command, struct parts *parts)
{
	uint64_t body = (uintptr_t)(header + 1), reply;

	if (header->in_words * 4UL != size)
		return -EINVAL;
	size -= sizeof(*header);
	if (size < command->request_size || header->out_words * 4UL < command->reply_size)
		return -ENOSPC;
	parts->request = (struct range){ body, command->request_size };
	parts->driver_in =
		(struct range){ body + command->request_size, size - command->request_size };
	if (!command->reply_size)
		return 0;
	reply = load(header + 1, sizeof(reply));
	parts->reply = (struct range){ reply, command->reply_size };
	parts->driver_out = (struct range){ reply + command->reply_size,
					    header->out_words * 4UL - command->reply_size };
	return reply ? 0 : -EFAULT;
}

void uverbs_decode_write(struct uverbs_request *request, const void *data, size_t size,
			 const struct provider *provider)
{
	const struct ib_uverbs_cmd_hdr *header = data;
	struct parts parts = {};

	start(request, TRANSPORT_WRITE, provider);
	if (size < sizeof(*header)) {
		request->error = -EINVAL;
		return;
	}
	request->number = header->command;
	request->command = find_command(uverbs_write_commands, 0, header->command);
	if (!request->command)
		return;
	if (header->command & IB_USER_VERBS_CMD_FLAG_EXTENDED)
		request->error = split_extended(header, size, &parts);
	else
		request->error = split_plain(header, size, request->command, &parts);
	if (!request->error)
		request->error = decode_parts(request, &parts);
}

/* An input of up to 8 bytes travels in the attribute itself. */
static struct range input_of(const struct ib_uverbs_attr *attribute)
{
	bool is_inline = attribute->len <= sizeof(attribute->data);

	return (struct range){ is_inline ? (uintptr_t)&attribute->data : attribute->data,
			       attribute->len };
}

static int decode_invoke_write(struct uverbs_request *request,
			       const struct ib_uverbs_ioctl_hdr *header)
{
	struct parts parts = {};
	bool has_command = false;

	request->transport = TRANSPORT_INVOKE_WRITE;
	request->since = RELEASE(5, 0);
	for (unsigned int i = 0; i < header->num_attrs; i++) {
		const struct ib_uverbs_attr *attribute = &header->attrs[i];
		struct range output = { attribute->data, attribute->len };

		switch (attribute->attr_id) {
		case UVERBS_ATTR_WRITE_CMD:
			request->number = attribute->data;
			has_command = true;
			break;
		case UVERBS_ATTR_CORE_IN:
			parts.request = input_of(attribute);
			break;
		case UVERBS_ATTR_UHW_IN:
			parts.driver_in = input_of(attribute);
			break;
		case UVERBS_ATTR_CORE_OUT:
			parts.reply = output;
			break;
		case UVERBS_ATTR_UHW_OUT:
			parts.driver_out = output;
			break;
		default:
			if (attribute->flags & UVERBS_ATTR_F_MANDATORY)
				return -EPROTONOSUPPORT;
		}
	}
	if (!has_command)
		return -EINVAL;
	request->command = find_command(uverbs_write_commands, 0, request->number);
	return request->command ? decode_parts(request, &parts) : 0;
}

/* uverbs_process_attr() */
static int decode_attribute(struct uverbs_request *request, const struct uverbs_slot *slot,
			    struct ib_uverbs_attr *attribute)
{
	size_t size = attribute->len;

	if (request_has(request, slot->field))
		return -EINVAL;
	if (slot->kind != SLOT_ENUM && attribute->attr_data.reserved)
		return -EINVAL;
	switch (slot->kind) {
	case SLOT_SCALAR:
		if (slot->size ? size != slot->size : size != 4 && size != 8)
			return -EINVAL;
		set_field(request, slot->field, load(&attribute->data, size), size);
		return 0;
	case SLOT_ID:
		set_field(request, slot->field, attribute->data, sizeof(attribute->data));
		return size ? -EINVAL : 0;
	case SLOT_NEW_ID:
		set_field(request, slot->field, (uintptr_t)&attribute->data,
			  sizeof(attribute->data));
		return size ? -EINVAL : 0;
	case SLOT_ENUM:
		set_field(request, slot->field, attribute->attr_data.enum_data.elem_id, 1);
		return attribute->attr_data.enum_data.elem_id < slot->size ? 0 : -EOPNOTSUPP;
	case SLOT_INPUT:
		set_field(request, slot->field, input_of(attribute).start, size);
		return size < slot->size ? -EINVAL : 0;
	default:
		set_field(request, slot->field, attribute->data, size);
		return size < slot->size ? -EINVAL : 0;
	}
}

static bool lacks_required(const struct uverbs_request *request, const struct uverbs_slot *slots)
{
	for (; slots && slots->kind; slots++)
		if (!slots->optional && !request_has(request, slots->field))
			return true;
	return false;
}

const struct uverbs_command *uverbs_command_of(const struct uverbs_request *request)
{
	if (request->transport != TRANSPORT_METHOD)
		return find_command(uverbs_write_commands, 0, request->number);
	return find_command(uverbs_methods, request->object, request->number) ?:
		       find_command(request->provider->methods, request->object, request->number);
}

/* ib_uverbs_run_method() */
static int decode_method(struct uverbs_request *request, struct ib_uverbs_ioctl_hdr *header,
			 unsigned int release)
{
	const struct uverbs_command *method = uverbs_command_of(request);
	const struct uverbs_slot *extension;

	if (!method)
		return 0;
	request->command = method;
	request->since = method->since;
	extension = find_extension(request->provider, method);

	for (unsigned int i = 0; i < header->num_attrs; i++) {
		struct ib_uverbs_attr *attribute = &header->attrs[i];
		const struct uverbs_slot *slot = find_slot(method->slots, attribute->attr_id) ?:
							 find_slot(extension, attribute->attr_id);
		bool mandatory = attribute->flags & UVERBS_ATTR_F_MANDATORY;
		int error;

		if (!slot) {
			request->incomplete |= mandatory;
			continue;
		}
		if (mandatory)
			request->since = MAX(request->since, slot->since);
		else if (slot->since > release)
			continue;
		error = decode_attribute(request, slot, attribute);
		if (error)
			return error;
	}
	return lacks_required(request, method->slots) || lacks_required(request, extension) ?
		       -EINVAL :
		       0;
}

void uverbs_decode_ioctl(struct uverbs_request *request, void *argument, unsigned int release)
{
	struct ib_uverbs_ioctl_hdr *header = argument;

	start(request, TRANSPORT_METHOD, provider_of_driver(header->driver_id));
	request->object = header->object_id;
	request->number = header->method_id;
	if (header->length > PAGE_BYTES ||
	    header->length != sizeof(*header) + header->num_attrs * sizeof(header->attrs[0]))
		request->error = -EINVAL;
	else if (header->reserved1 || header->reserved2)
		request->error = -EPROTONOSUPPORT;
	else if (header->object_id == UVERBS_OBJECT_DEVICE &&
		 header->method_id == UVERBS_METHOD_INVOKE_WRITE)
		request->error = decode_invoke_write(request, header);
	else
		request->error = decode_method(request, header, release);
}
