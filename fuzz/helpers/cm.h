/* Addresses for librdmacm. */
#ifndef FUZZ_HELPERS_CM_H
#define FUZZ_HELPERS_CM_H

#include <arpa/inet.h>

static inline struct sockaddr *ip_address(struct sockaddr_storage *storage, const char *host,
					  int port)
{
	struct sockaddr_in6 *long_form = (struct sockaddr_in6 *)storage;
	struct sockaddr_in *short_form = (struct sockaddr_in *)storage;

	short_form->sin_port = htons(port);
	if (inet_pton(AF_INET, host, &short_form->sin_addr))
		storage->ss_family = AF_INET;
	else if (inet_pton(AF_INET6, host, &long_form->sin6_addr))
		storage->ss_family = AF_INET6;
	return (struct sockaddr *)storage;
}
#define IP_ADDRESS(host, port) ip_address(&(struct sockaddr_storage){}, host, port)

#endif
