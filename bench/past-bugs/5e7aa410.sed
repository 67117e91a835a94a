# rxe unlocks a CQ when ibv_next_poll() finds it empty.
# file: providers/rxe/rxe.c
269i\
		pthread_spin_unlock(&cq->lock);
