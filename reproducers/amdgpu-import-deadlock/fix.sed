# file: amdgpu/amdgpu_bo.c
378s/$/ {\n\t\tpthread_mutex_unlock(\&dev->bo_table_mutex);/
379s/$/\n\t\treturn r;\n\t}/
380d
381s/^\t//
