# file: providers/ionic/ionic_memory.c
29d
48d
