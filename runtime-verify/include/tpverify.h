// libtpverify: confirms tpcheck's findings on a GPU, and reports the calls that make the host wait.
//
// The library loads the driver and CUPTI when it needs them, so a program linked with it starts anywhere.
// Messages go to standard error.
#ifndef TPVERIFY_H
#define TPVERIFY_H

#ifdef __cplusplus
extern "C" {
#endif

#define TPV_API __attribute__((visibility("default")))

// The numbers are those of torch.cuda.set_sync_debug_mode.
typedef enum {
    TPV_SYNC_DEBUG_DEFAULT = 0, // say nothing
    TPV_SYNC_DEBUG_WARN = 1,    // count the waits, and list them by call site when the program ends
    TPV_SYNC_DEBUG_ERROR = 2    // name the first call that would wait, and end the process with status 1
} TpvSyncDebugMode;

// Sets the mode for every thread of the process, with or without `tpverify run`. Returns NULL, or why the
// mode cannot be enforced (no driver, no CUPTI, another profiler holds CUPTI), and then the mode stays as it
// was.
TPV_API const char *tpv_set_sync_debug_mode(TpvSyncDebugMode mode);
TPV_API TpvSyncDebugMode tpv_get_sync_debug_mode(void);

// Start from TPV_OPTIONS_INIT and set what you need; zero and NULL mean the default.
typedef struct {
    unsigned version;
    const char *findings;             // a SARIF file that tpcheck wrote
    const char *output;               // gets the same SARIF with verdicts; may be the same file
    const char *root;                 // where the findings' relative paths start
    const char *cuda_path;            // the toolkit
    unsigned seconds;                 // the time limit of each launch or program
    int all_sites;                    // also run each launch that the file lists, with every site probed
    int quiet;                        // do not print the verdicts on standard output
    TpvSyncDebugMode sync_debug_mode; // that tpv_run's program starts in
} TpvOptions;

// clang-format off
#define TPV_OPTIONS_INIT {1, 0, 0, 0, 0, 0, 0, 0, TPV_SYNC_DEBUG_DEFAULT}
// clang-format on

// These three are the forms of the tpverify command, and return its exit status. A command is a list of
// arguments that ends with NULL.

// Compiles and runs the code that the findings name. It forks, so call it before the process first uses CUDA.
TPV_API int tpv_verify(const TpvOptions *options);

// Runs an nvcc command, and adds probes to what it compiles.
TPV_API int tpv_compile(const TpvOptions *options, const char *const *command);

// Runs a program, and collects verdicts and waits from it.
TPV_API int tpv_run(const TpvOptions *options, const char *const *command);

#ifdef __cplusplus
}
#endif

#endif
