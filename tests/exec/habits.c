/* Right programs with habits that a preloaded library could trip over. */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "verbs.h"

static void *use_device(void *unused)
{
	char *memory = calloc(2, PAGE);
	struct ibv_mr *mr = NEED(ibv_reg_mr(pd, memory, 2 * PAGE, REMOTE));
	struct ibv_qp *qp = looped(new_qp(IBV_QPT_RC, 4, NULL, NULL));
	struct place place = place_of(qp, mr);

	place.address += PAGE;
	for (char turn = 1; turn < 50; turn++) {
		memory[0] = turn;
		post(qp, IBV_WR_RDMA_WRITE, sge_of(mr, 8), place);
		NEED(!await(qp) && memory[PAGE] == turn);
	}
	destroy_qp(qp);
	NEED(!ibv_dereg_mr(mr));
	free(memory);
	return unused;
}

static void threads(void)
{
	pthread_attr_t small;
	pthread_t all[4];

	NEED(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 16384));
	for (size_t i = 0; i < 4; i++)
		NEED(!pthread_create(&all[i], &small, use_device, NULL));
	for (size_t i = 0; i < 4; i++)
		pthread_join(all[i], NULL);
}

/* A number that was closed behind our back is an ordinary one again. */
static void closes(void)
{
	int fd = new_dmabuf(0);

	NEED(!fclose(NEED(fdopen(fd, "r"))));
	NEED(!syscall(SYS_close, new_dmabuf(0)));
	fd = new_dmabuf(0);
	NEED(!close_range(fd, fd, CLOSE_RANGE_UNSHARE));
	NEED(dup2(STDOUT_FILENO, fd) == fd && write(fd, "\n", 1) == 1 && !close(fd));
	fd = new_dmabuf(0);
	close(fd);
	for (fd--; fd < 1100; fd++)
		close(fd);
	closefrom(context->async_fd + context->cmd_fd);
	use_device(NULL);
}

static void descriptors(void)
{
	int fd = new_dmabuf(O_CLOEXEC);
	char *place = map_pages(NULL, PAGE);

	NEED(fcntl(fd, F_GETFD) == FD_CLOEXEC);
	NEED(fcntl(1000, F_GETFD) < 0 && errno == EBADF);
	NEED(dup2(fd, 1000) == 1000 && !fcntl(1000, F_GETFD) && !close(fd));
	NEED(lseek(1000, 0, SEEK_END) == PAGE);
	NEED(poll(&(struct pollfd){ 1000, POLLIN }, 1, 0) == 1);
	NEED(mmap(place, PAGE, PROT_READ, MAP_SHARED | MAP_FIXED, 1000, 0) == place &&
	     !close(1000));
	NEED(!poll(&(struct pollfd){ context->async_fd, POLLIN }, 1, 0));
}

static void fork_and_wait(int number)
{
	int error = errno;
	pid_t child = fork();

	if (!child)
		_exit(0);
	waitpid(child, NULL, 0);
	errno = error;
	(void)number;
}

static void signals(void)
{
	sigaction(SIGALRM,
		  &(struct sigaction){ .sa_handler = fork_and_wait, .sa_flags = SA_RESTART }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 5000 }, { 0, 100 } }, NULL);
	for (int i = 0; i < 500; i++)
		NEED(!ibv_dealloc_pd(NEED(ibv_alloc_pd(context))));
	signal(SIGALRM, SIG_IGN);
}

static void environment(void)
{
	close_device();
	clearenv();
	open_device();
}

/* More keys than a device gives before it uses an index again. */
static void churn(void)
{
	static char memory[PAGE];

	for (int i = 0; i < 61000; i++)
		NEED(!ibv_dereg_mr(NEED(ibv_reg_mr(pd, memory, PAGE, LOCAL))));
	use_device(NULL);
}

static void crash(void)
{
	raise(SIGSEGV);
}

int main(int count, char **arguments)
{
	static const struct scenario scenarios[] = { SCENARIO(threads),	    SCENARIO(closes),
						     SCENARIO(descriptors), SCENARIO(signals),
						     SCENARIO(environment), SCENARIO(churn),
						     SCENARIO(crash),	    {} };

	open_device();
	run_named(scenarios, arguments[NEED(count - 1)]);
	close_device();
	return 0;
}
