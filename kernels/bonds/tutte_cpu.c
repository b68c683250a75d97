#include "kernels/bonds/tutte_pick.h"

SvTutteCpuStage SV_ISA_NAME(sv_tutte_cpu_stage);

void SV_ISA_NAME(sv_tutte_cpu_stage)(const SvTutte *tutte, SvTutteStage stage, size_t begin,
                                     size_t end) {
    SvTutteWindow window;
    for (uint32_t item = begin; item < end; item++) {
        switch (stage) {
        case SV_TUTTE_FILL: sv_tutte_fill(tutte, item); break;
        case SV_TUTTE_PICK: sv_tutte_pick(tutte, &window); break;
        case SV_TUTTE_PREPARE: sv_tutte_prepare(tutte, item); break;
        case SV_TUTTE_UPDATE: sv_tutte_update(tutte, item); break;
        case SV_TUTTE_CLASSIFY: sv_tutte_classify(tutte, item); break;
        case SV_TUTTE_PAINT: sv_tutte_paint(tutte, item); break;
        }
    }
}
