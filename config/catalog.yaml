# The data sets that an experiment can name. config/README.md explains each key.
# Column numbers start at 0 and count every field of a raw line.

pima:
  credit: "National Institute of Diabetes and Digestive and Kidney Diseases; donor V. Sigillito (1990); Smith et al. (1988)"
  licence: "none named; OpenML lists it as Public"
  # Withdrawn from UCI. OpenML, KEEL (the bundled copy) and UCI hold the same rows.
  url: https://openml.org/data/v1/download/37
  files:
    - name: diabetes.arff
      sha256: 4eddd5b2b64679e8888348e306520a393d6a28e1ddc9643cfb76fc5d912d6d40
      equivalents:
        pima.dat: c385b42aa936c423cde74109f6448fc5bc8423eeae0d4defb4185c03a5ce8a47
        pima-indians-diabetes.data: 06f5b7c2cd7bca686fda4f92eab5f61e7ff6426a9acefa2e3dda04fc54293cf5
  layout:
    separator: comma
    features: 8
    label_column: 8
  tasks:
    pima: {title: "Pima", positive: ["tested_positive", "positive", "1"], positives: 268, negatives: 500}

vehicle:
  credit: "P. Mowforth, B. Shepherd; J.P. Siebert (1987), Turing Institute, Glasgow"
  licence: "CC BY 4.0"
  doi: 10.24432/C5HG6N
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle
  zip_url: https://archive.ics.uci.edu/static/public/149/statlog+vehicle+silhouettes.zip
  files:
    - name: xaa.dat
      sha256: 091ec73ae54031aea8432d00caaef101a445eae13196039db9079b0eac13331d
    - name: xab.dat
      sha256: 3fbc55ac03592425521df18d59ba2ed7ddca626b22f84f5fc3253ebda6b82145
    - name: xac.dat
      sha256: 43536f3aadb2a285fa2ba6e13dacc7013c2298fbd728f011e88669bb44856b8d
    - name: xad.dat
      sha256: 371b0de9ba3564d8220d8ad17c5f2f886bafebd2c486de1b0273ceb0c24d3035
    - name: xae.dat
      sha256: 503f9c87feb46dfaab6e3c4275e121640a39c0b30b29f120e679ce8e3fbc7be2
    - name: xaf.dat
      sha256: 460e14ec4746a1464d7a03671e09310695c348d6831452cb53172734a6a70531
    - name: xag.dat
      sha256: c279f285c353beaa661168e68feeac726cd446f076f717662635267d89006601
    - name: xah.dat
      sha256: 467735394d1a058e15da81d51fd8e1147d425e7f53392ac6b8e730a34a02049e
    - name: xai.dat
      sha256: feba2f3aad6db050bc7acbd224cd4e0d32846865ab5cfc53cc59baea2e1ff484
  layout:
    separator: whitespace
    features: 18
    label_column: 18
  tasks:
    vehicle: {title: "Vehicle", positive: ["van"], positives: 199, negatives: 647}
    vehicle-saab: {title: "Vehicle (saab)", positive: ["saab"], positives: 217, negatives: 629}
    vehicle-bus: {title: "Vehicle (bus)", positive: ["bus"], positives: 218, negatives: 628}
    vehicle-opel: {title: "Vehicle (opel)", positive: ["opel"], positives: 212, negatives: 634}

glass:
  credit: "B. German (1987); donor V. Spiehler"
  licence: "CC BY 4.0"
  doi: 10.24432/C5WW2P
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/glass
  zip_url: https://archive.ics.uci.edu/static/public/42/glass+identification.zip
  files:
    - name: glass.data
      sha256: dd67373f4baf2807345df02cbfef2093d342e61ad0d82a4fb79af43ef8ce449d
  layout:
    separator: comma
    features: 9
    label_column: 10
    drop_columns: [0]
  tasks:
    glass: {title: "Glass", positive: ["5", "6", "7"], positives: 51, negatives: 163}
    glass-7: {title: "Glass (7)", positive: ["7"], positives: 29, negatives: 185}
    glass-1: {title: "Glass (1)", positive: ["1"], positives: 70, negatives: 144}
    glass-3: {title: "Glass (3)", positive: ["3"], positives: 17, negatives: 197}
    glass-6: {title: "Glass (6)", positive: ["6"], positives: 9, negatives: 205}

segment:
  credit: "Vision Group, University of Massachusetts; donor C. Brodley (1990)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5P01G
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/segment
  zip_url: https://archive.ics.uci.edu/static/public/147/statlog+image+segmentation.zip
  files:
    - name: segment.dat
      sha256: d8985260e6e47056da89a4e4124c82ee88fd6072e0db139484c50ff4b390cd82
  layout:
    separator: whitespace
    features: 19
    label_column: 19
  tasks:
    segment: {title: "Segment", positive: ["1"], positives: 330, negatives: 1980}

abalone:
  credit: "W. Nash, T. Sellers, S. Talbot, A. Cawthorn, W. Ford (1994)"
  licence: "CC BY 4.0"
  doi: 10.24432/C55C7W
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/abalone
  zip_url: https://archive.ics.uci.edu/static/public/1/abalone.zip
  files:
    - name: abalone.data
      sha256: de37cdcdcaaa50c309d514f248f7c2302a5f1f88c168905eba23fe2fbc78449f
  layout:
    separator: comma
    features: 8
    label_column: 8
    categorical_columns: [0]
  tasks:
    abalone: {title: "Abalone", positive: ["18"], negative: ["9"], positives: 42, negatives: 689}
    abalone-7: {title: "Abalone (7)", positive: ["7"], positives: 391, negatives: 3786}
    abalone-19: {title: "Abalone (19)", positive: ["19"], positives: 32, negatives: 4145}

german:
  credit: "H. Hofmann (1994)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5NC77
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/german
  zip_url: https://archive.ics.uci.edu/static/public/144/statlog+german+credit+data.zip
  files:
    - name: german.data
      sha256: b21f3d81db8071257d5ff1deaeba1fd4303b62712e6fcc9715c7a86202cb5871
  layout:
    separator: whitespace
    features: 20
    label_column: 20
    categorical_columns: [0, 2, 3, 5, 6, 8, 9, 11, 13, 14, 16, 18, 19]
  tasks:
    german: {title: "German", positive: ["2"], positives: 300, negatives: 700, cost_fn: 5, cost_fp: 1}

german-numeric:
  family: german
  credit: "H. Hofmann (1994)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5NC77
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/german
  zip_url: https://archive.ics.uci.edu/static/public/144/statlog+german+credit+data.zip
  files:
    - name: german.data-numeric
      sha256: 2752b044394958ab6dd193a0b56ca0f0b3a2d8bc7cb8c008e35a5e84bbec02f8
  layout:
    separator: whitespace
    features: 24
    label_column: 24
  tasks:
    german-numeric: {title: "German (numeric)", positive: ["2"], positives: 300, negatives: 700, cost_fn: 5, cost_fp: 1}

haberman:
  credit: "S. Haberman (1976); donor T.-S. Lim"
  licence: "CC BY 4.0"
  doi: 10.24432/C5XK51
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/haberman
  zip_url: https://archive.ics.uci.edu/static/public/43/haberman+s+survival.zip
  files:
    - name: haberman.data
      sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
  layout:
    separator: comma
    features: 3
    label_column: 3
  tasks:
    haberman: {title: "Haberman", positive: ["2"], positives: 81, negatives: 225}

yeast:
  credit: "K. Nakai (1991); donor P. Horton"
  licence: "CC BY 4.0"
  doi: 10.24432/C5KG68
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/yeast
  zip_url: https://archive.ics.uci.edu/static/public/110/yeast.zip
  files:
    - name: yeast.data
      sha256: 7cf61776fc04f527f93bf57a327b863893a1225d82df02d457e8950173218258
  layout:
    separator: whitespace
    features: 8
    label_column: 9
    drop_columns: [0]
  tasks:
    yeast: {title: "Yeast", positive: ["ME2"], positives: 51, negatives: 1433}
    yeast-me3: {title: "Yeast (ME3)", positive: ["ME3"], positives: 163, negatives: 1321}
    yeast-nuc: {title: "Yeast (NUC)", positive: ["NUC"], positives: 429, negatives: 1055}
    yeast-pox: {title: "Yeast (POX)", positive: ["POX"], negative: ["CYT"], positives: 20, negatives: 463}

spambase:
  credit: "M. Hopkins, E. Reeber, G. Forman, J. Suermondt (1999)"
  licence: "CC BY 4.0"
  doi: 10.24432/C53G6X
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/spambase
  zip_url: https://archive.ics.uci.edu/static/public/94/spambase.zip
  files:
    - name: spambase.data
      sha256: b1ef93de71f97714d3d7d4f58fc9f718da7bbc8ac8a150eff2778616a8097b12
  layout:
    separator: comma
    features: 57
    label_column: 57
  tasks:
    spambase: {title: "Spambase", positive: ["1"], positives: 1813, negatives: 2788}

satimage:
  credit: "A. Srinivasan (1993)"
  licence: "CC BY 4.0"
  doi: 10.24432/C55887
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage
  zip_url: https://archive.ics.uci.edu/static/public/146/statlog+landsat+satellite.zip
  files:
    - name: sat.trn
      sha256: e896dc88a960fa2404160fc4c3cb3dc53fcf4afd80ba920bf2d261bd42d12613
    - name: sat.tst
      sha256: 4b9167b8a92baafafed7c8809aef86d0683a5e685c19d98d119fa6974f0f2479
  layout:
    separator: whitespace
    features: 36
    label_column: 36
  tasks:
    satimage: {title: "Satimage", positive: ["4"], positives: 626, negatives: 5809}

ecoli:
  credit: "K. Nakai (1996); donor P. Horton"
  licence: "CC BY 4.0"
  doi: 10.24432/C5388M
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/ecoli
  zip_url: https://archive.ics.uci.edu/static/public/39/ecoli.zip
  files:
    - name: ecoli.data
      sha256: 008bd8fbb1d8b34040c3c8c4e987cac2a7ebf116e008b140cc6441be5261ba1d
  layout:
    separator: whitespace
    features: 7
    label_column: 8
    drop_columns: [0]
  tasks:
    ecoli: {title: "Ecoli", positive: ["imU"], positives: 35, negatives: 301}
    ecoli-im: {title: "Ecoli (im)", positive: ["im"], positives: 77, negatives: 259}
    ecoli-pp: {title: "Ecoli (pp)", positive: ["pp"], positives: 52, negatives: 284}

cmc:
  credit: "T.-S. Lim (1999)"
  licence: "CC BY 4.0"
  doi: 10.24432/C59W2D
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/cmc
  zip_url: https://archive.ics.uci.edu/static/public/30/contraceptive+method+choice.zip
  files:
    - name: cmc.data
      sha256: ad2a49da55df24b061a994ecc4d90c856aba35acd05138851aa251c4f06303c9
  layout:
    separator: comma
    features: 9
    label_column: 9
    categorical_columns: [1, 2, 4, 5, 6, 7, 8]
  tasks:
    cmc: {title: "CMC", positive: ["2"], positives: 333, negatives: 1140}

transfusion:
  credit: "I-C. Yeh (2008)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5GS39
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/blood-transfusion
  zip_url: https://archive.ics.uci.edu/static/public/176/blood+transfusion+service+center.zip
  files:
    - name: transfusion.data
      sha256: 96c8e1091b9c037bcaf25a19b24b49d07771cd88689ffd273e056e9e8845ffe7
  layout:
    separator: comma
    features: 4
    label_column: 4
    header_lines: 1
  tasks:
    transfusion: {title: "Transfusion", positive: ["1"], positives: 178, negatives: 570}

letter:
  credit: "D. Slate (1991)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5ZP40
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/letter-recognition
  zip_url: https://archive.ics.uci.edu/static/public/59/letter+recognition.zip
  files:
    - name: letter-recognition.data
      sha256: 2b89f3602cf768d3c8355267d2f13f2417809e101fc2b5ceee10db19a60de6e2
  layout:
    separator: comma
    features: 16
    label_column: 0
  tasks:
    letter: {title: "Letter", positive: ["Z"], positives: 734, negatives: 19266}

page-blocks:
  credit: "D. Malerba (1994)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5J590
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/page-blocks
  zip_url: https://archive.ics.uci.edu/static/public/78/page+blocks+classification.zip
  files:
    - name: page-blocks.data
      sha256: 52058b6e19ba797b5e80ae6454ebb3b7a25016787e668dd3203393c236d22c78
      packed: true
  layout:
    separator: whitespace
    features: 10
    label_column: 10
  tasks:
    page-blocks: {title: "Page blocks", positive: ["2", "3", "4", "5"], positives: 560, negatives: 4913}

ionosphere:
  credit: "V. Sigillito, S. Wing, L. Hutton, K. Baker (1989)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5W01B
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/ionosphere
  zip_url: https://archive.ics.uci.edu/static/public/52/ionosphere.zip
  files:
    - name: ionosphere.data
      sha256: 46d52186b84e20be52918adb93e8fb9926b34795ff7504c24350ae0616a04bbd
  layout:
    separator: comma
    features: 34
    label_column: 34
  tasks:
    ionosphere: {title: "Ionosphere", positive: ["b"], positives: 126, negatives: 225}

hepatitis:
  credit: "donor G. Gong (1988), via B. Cestnik"
  licence: "CC BY 4.0"
  doi: 10.24432/C5Q59J
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/hepatitis
  zip_url: https://archive.ics.uci.edu/static/public/46/hepatitis.zip
  files:
    - name: hepatitis.data
      sha256: 9971f9d18abb4fc9dd6749eefb0f864b36fa7bdd59f54188c0b148a5c28214bc
  layout:
    separator: comma
    features: 19
    label_column: 0
    categorical_columns: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 19]
  tasks:
    hepatitis: {title: "Hepatitis", positive: ["1"], positives: 32, negatives: 123}

hypothyroid:
  credit: "R. Quinlan (1986), Garavan Institute, Sydney"
  licence: "CC BY 4.0"
  doi: 10.24432/C5D010
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/thyroid-disease
  zip_url: https://archive.ics.uci.edu/static/public/102/thyroid+disease.zip
  files:
    - name: hypothyroid.data
      sha256: ffba466e9844cf7d6d8fde1f89209c6ab1d583c865abb449bb6ab8c70875f4c4
  layout:
    separator: comma
    features: 25
    label_column: 0
    categorical_columns: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 18, 20, 22, 24]
  tasks:
    hypothyroid: {title: "Hypothyroid", positive: ["hypothyroid"], positives: 151, negatives: 3012}

car:
  credit: "M. Bohanec (1988); donors M. Bohanec, B. Zupan"
  licence: "CC BY 4.0"
  doi: 10.24432/C5JP48
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/car
  zip_url: https://archive.ics.uci.edu/static/public/19/car+evaluation.zip
  files:
    - name: car.data
      sha256: b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83
  layout:
    separator: comma
    features: 6
    label_column: 6
    categorical_columns: [0, 1, 2, 3, 4, 5]
  tasks:
    car: {title: "Car", positive: ["good", "vgood"], positives: 134, negatives: 1594}
    car-good: {title: "Car (good)", positive: ["good"], positives: 69, negatives: 1659}
    car-vgood: {title: "Car (vgood)", positive: ["vgood"], positives: 65, negatives: 1663}

arrhythmia:
  credit: "H.A. Guvenir, B. Acar, H. Muderrisoglu (1997)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5BS32
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/arrhythmia
  zip_url: https://archive.ics.uci.edu/static/public/5/arrhythmia.zip
  files:
    - name: arrhythmia.data
      sha256: a7f0f4ca289a4c58b5ed85a9adb793189acd38425828ce3dfbb70adb45f30169
  layout:
    separator: comma
    features: 279
    label_column: 279
  tasks:
    arrhythmia: {title: "Arrhythmia", positive: ["6"], positives: 25, negatives: 427}

libras:
  credit: "D. Dias, S. Peres, H. Biscaro (2009)"
  licence: "CC BY 4.0"
  doi: 10.24432/C5GC82
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/libras
  zip_url: https://archive.ics.uci.edu/static/public/181/libras+movement.zip
  files:
    - name: movement_libras.data
      sha256: 97ebdaa6a9b28ab4a2cdd84b14f19a95a7456a46137c362b65a0669eca3c3c4d
  layout:
    separator: comma
    features: 90
    label_column: 90
  tasks:
    libras: {title: "Libras", positive: ["1"], positives: 24, negatives: 336}

shuttle:
  credit: "J. Catlett, University of Sydney; NASA; Statlog project"
  licence: "CC BY 4.0"
  doi: 10.24432/C5WS31
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/shuttle
  zip_url: https://archive.ics.uci.edu/static/public/148/statlog+shuttle.zip
  files:
    - name: shuttle.trn
      sha256: 87b24ee9fb5137e1d417659cf905d84d0e15342bbaa60770f1ae83da1a38200a
      packed: true
    - name: shuttle.tst
      sha256: f776934a628d9b94c482cb058a76ddaa63823e0f74aec065813c9dff3b89d661
  layout:
    separator: whitespace
    features: 9
    label_column: 9
  tasks:
    shuttle: {title: "Shuttle", positive: ["2", "3", "5", "6", "7"], negative: ["1"], positives: 3511, negatives: 45586}
    shuttle-rare: {title: "Shuttle (rare)", positive: ["2", "3", "4", "5", "6", "7"], positives: 12414, negatives: 45586}
