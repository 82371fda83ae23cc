// OpenMP's header belongs to the host compiler, in a folder that clang does not search.
#pragma once
#if __has_include_next(<omp.h>)
#include_next <omp.h>
#else
extern "C" {
int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
double omp_get_wtime(void);
void omp_set_dynamic(int);
void omp_set_num_threads(int);
}
#endif
