// One instance on the CPU.
#include "kernels/enps/alone.h"
#include "kernels/enps/launchers.h"

static void produce(void *data, size_t begin, size_t end, int worker) {
    const SvEnpsAdvance *work = data;
    sv_enps_alone_pass(work, work->step, SV_ENPS_PASS_PRODUCE, begin, end);
}

static void update(void *data, size_t begin, size_t end, int worker) {
    const SvEnpsAdvance *work = data;
    sv_enps_alone_pass(work, work->step, SV_ENPS_PASS_UPDATE, begin, end);
}

static void test(void *data, size_t begin, size_t end, int worker) {
    const SvEnpsAdvance *work = data;
    sv_enps_alone_pass(work, work->step, SV_ENPS_PASS_TEST, begin, end);
}

static void advance(const SvEnpsAdvance *work) {
    for (uint64_t step = work->step; step < work->step + work->steps; step++) {
        sv_enps_alone_pass(work, step, SV_ENPS_PASS_PRODUCE, 0, work->code.program_count);
        sv_enps_alone_pass(work, step, SV_ENPS_PASS_UPDATE, 0, work->code.update_count);
        if (work->code.has_condition)
            sv_enps_alone_pass(work, step, SV_ENPS_PASS_TEST, 0, 1);
    }
}

const SvEnpsAloneLaunchers SV_ISA_NAME(SV_ENPS_NAME(sv_enps_alone)) = {produce, update, test,
                                                                       advance};
