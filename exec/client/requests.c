/* Requests are decoded here, where their pointers mean something, and sent with what those lead to.
 */
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#include "exec/client/gate.h"

#define WRITING_ACCESS                                                  \
	(IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_REMOTE_WRITE | \
	 IB_UVERBS_ACCESS_REMOTE_ATOMIC | IB_UVERBS_ACCESS_MW_BIND)

/* After so many, a thread's doorbells are taken to come from where its last did. */
#define DOORBELLS_WITH_STACKS 256

PER_THREAD struct post *posting;

/* Populating a range is refused just where get_user_pages() would refuse. It came in Linux 5.14. */
static bool populate(struct range range, bool writing)
{
	uintptr_t start = align_down(range.start, PAGE_BYTES);
	size_t length = range.start - start + range.length;

	if (RAW(madvise, NULL, 0, MADV_POPULATE_READ))
		return !RAW(msync, start, length, MS_ASYNC);
	return !RAW(madvise, start, length, writing ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
}

static unsigned int probe(const struct uverbs_request *request)
{
	struct range range = { request_get(request, FIELD_ADDRESS),
			       request_get(request, FIELD_LENGTH) };
	uint64_t access = request_get(request, FIELD_ACCESS);
	enum verb verb = request->command->verb;

	if ((verb != VERB_REG_MR && verb != VERB_REREG_MR && verb != VERB_REG_UMEM) ||
	    !request_has(request, FIELD_ADDRESS) || access & IB_UVERBS_ACCESS_ON_DEMAND)
		return 0;
	if (pins_find_mapping(MAPPING_SPECIAL, range, false).length)
		return PROBE_DONE;
	if ((access & WRITING_ACCESS || verb == VERB_REREG_MR) && populate(range, true))
		return PROBE_DONE | PROBE_READABLE | PROBE_WRITABLE;
	return PROBE_DONE | (populate(range, false) ? PROBE_READABLE : 0);
}

static site_t site_of_doorbell(void)
{
	static PER_THREAD unsigned int count;
	static PER_THREAD site_t last;
	struct passage passage;

	if (posting) {
		posting->has_rung = true;
		return posting->site;
	}
	if (count < DOORBELLS_WITH_STACKS) {
		passage = gate_enter();
		last = site_here();
		count++;
		gate_leave(passage);
	}
	return last;
}

static long send_request(struct fake_file file, struct uverbs_request *request)
{
	struct exchange *exchange = FILE_CALL(UVERBS, file, .values = { request->provider->id });
	struct pieces pieces;
	struct iovec sent[ARRAY_SIZE(pieces.places) + 2] = { {}, { request, sizeof(*request) } };
	struct iovec received[ARRAY_SIZE(pieces.places) + 1];

	if (request->command && !request->error) {
		exchange->call.values[1] = probe(request);
		if (request->command->verb == VERB_RING_DOORBELL)
			exchange->call.site = site_of_doorbell();
		exchange->call.has_no_reply = posting && posting->is_bulk;
		if (request->command->verb == VERB_ARM_CQ)
			exchange->call.site = NO_SITE;
	}
	pieces_list(&pieces, request);
	exchange->sent = sent;
	exchange->sent_count = 2;
	exchange->received = received;
	exchange->received_count = 1;
	for (size_t i = 0; i < pieces.count; i++) {
		sent[exchange->sent_count++] = pieces.places[i];
		if (i >= pieces.inputs)
			received[exchange->received_count++] = pieces.places[i];
	}
	link_call(exchange);
	request->reply = NULL;
	if (exchange->passed >= 0)
		request_put(request, FIELD_NEW_FD, exchange->passed);
	return exchange->reply.result;
}

static long buffer_ioctl(struct fake_file file, unsigned long number, void *argument)
{
	const struct buffer_ioctl *ioctl = buffer_ioctl_find(GPU_NONE, number);
	struct exchange *exchange = FILE_CALL(IOCTL, file, .values = { number });
	long result =
		link_call_with(exchange, argument, _IOC_SIZE(number), argument, _IOC_SIZE(number));
	int fd = exchange->passed;

	if (fd < 0)
		return result;
	fake_file_finish(fd, buffer_ioctl_closes_on_exec(ioctl, argument));
	if (ioctl->effect == EFFECT_RETURNS_DESCRIPTOR)
		return fd;
	memcpy((char *)argument + ioctl->place, &fd, sizeof(fd));
	return result;
}

long request_ioctl(struct fake_file file, unsigned long number, void *argument)
{
	struct uverbs_request request;

	if (!file.is_uverbs || number != RDMA_VERBS_IOCTL)
		return buffer_ioctl(file, number, argument);
	uverbs_decode_ioctl(&request, argument, settings_release(&board->settings));
	return send_request(file, &request);
}

long request_write_to(struct fake_file file, const void *data, size_t size)
{
	struct uverbs_request request;

	uverbs_decode_write(&request, data, size, providers[PROVIDER_COUNT]);
	return send_request(file, &request) ?: (long)size;
}
