/* Sums of several sizes, over two ranks. */
#include <mpi.h>
#include <stdlib.h>

static void sum(int rank, int count)
{
	int *own = calloc(count, sizeof(int)), *total = calloc(count, sizeof(int));

	for (int i = 0; i < count; i++)
		own[i] = i + rank;
	MPI_Allreduce(own, total, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	for (int i = 0; i < count; i++)
		if (total[i] != 2 * i + 1)
			abort();
	free(own);
	free(total);
}

int main(int count, char **arguments)
{
	int rank;

	MPI_Init(&count, &arguments);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int size = 1; size <= 1 << 20; size *= 32)
		sum(rank, size);
	return MPI_Finalize();
}
