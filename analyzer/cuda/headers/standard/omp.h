// OpenMP's functions.
#ifndef __STAND_IN_OMP_H
#define __STAND_IN_OMP_H

extern "C" {
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads(), omp_get_num_procs();
void omp_set_num_threads(int);
void omp_set_dynamic(int);
double omp_get_wtime();
}

#endif
