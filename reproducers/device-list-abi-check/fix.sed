# file: libibverbs/init.c
568a\
		if (ret)\
			list_for_each_safe(&sysfs_list, sysfs_dev, next_dev, entry)\
				free(sysfs_dev);
