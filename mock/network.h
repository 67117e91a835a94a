/*
 * The *network* joins the devices of several hosts, and brings time with it. Only the kernel server
 * of `verbsfuzz exec` has one. Without it traffic stays within a device, and nothing ever waits.
 *
 * It takes the place of nic/pace.c, and is told what a program has done wrong.
 */
#ifndef MOCK_NETWORK_H
#define MOCK_NETWORK_H

#include "base/util.h"

struct cq;
struct device;
struct pin;
struct qp;
struct work;

struct network {
	/* As nic_run(). */
	void (*run)(struct qp *qp);
	/* The QP is about to be reset or destroyed. */
	void (*forget)(struct qp *qp);
	/* The QP to which @work is addressed, in whatever state; NULL if no packet gets there. */
	struct qp *(*route)(const struct qp *qp, const struct work *work);
	/* After a CQE has been written. */
	void (*completed)(struct qp *qp, struct cq *cq, const struct work *work);
	void (*overrun)(struct cq *cq);

	/* These two are about a key that @user's device has been given, by a peer if @remote. */
	void (*unknown_key)(const struct qp *user, uint32_t key, bool remote);
	void (*reaches_stale)(const struct qp *user, const struct pin *pin, uint64_t offset,
			      uint64_t length);

	/* Whether a network interface has this IPv6 address, or IPv4 one as IPv6 maps it. */
	bool (*is_interface)(const uint8_t address[static 16]);
	/* The device that has this GID, on any host; NULL if there is none. */
	struct device *(*device_at)(const uint8_t gid[static 16]);
	/* Whether packets get from one to the other. */
	bool (*joins)(const struct device *one, const struct device *other);
	void (*later)(unsigned int milliseconds, void (*function)(void *), void *argument);
};

extern const struct network *network; /* or NULL */

#endif
