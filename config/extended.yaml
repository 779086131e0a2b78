# Every catalogued source that is neither in the default experiment nor in `large`.
name: extended
datasets: [german, segment, haberman, spambase, transfusion, page-blocks, ionosphere, hepatitis, car, arrhythmia, libras]
