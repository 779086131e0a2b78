$schema: "https://json-schema.org/draft/2020-12/schema"
description: One experiment. Keys left out keep their values from config/config.yaml.
type: object
additionalProperties: false
properties:
  name:
    description: Results go to results/<name>/, or to results/ for "default".
    $ref: "#/$defs/name"
    not: {enum: [figures, tables, logs, work]}
  seed:
    description: Every split, sample and model is seeded from this number.
    type: integer
    minimum: 0
  folds:
    description: Stratified folds of each repeat.
    type: integer
    minimum: 2
  repeats:
    description: How often the cross-validation is repeated with a new shuffle.
    type: integer
    minimum: 1
  datasets:
    description: Names from config/catalog.yaml, or your own files.
    type: array
    minItems: 1
    items:
      type: [string, object]
      additionalProperties: false
      properties:
        name:
          description: A catalogued data set or, with path, the name of the file in results.
          type: string
          minLength: 1
        path: {description: "Your file, or a folder or pattern of files.", type: string, minLength: 1}
        typed_path: {description: The path as `ccsvm run` was given it., type: string}
        target: {description: The column of labels., type: string}
        positive: {description: The positive label; by default the rarer of two., type: [string, integer]}
        group: {description: A column whose equal values stay in one fold., type: string}
        cost_fn: {description: The cost of a missed positive., $ref: "#/$defs/cost"}
        cost_fp: {description: The cost of a false alarm., $ref: "#/$defs/cost"}
        cost_tp: {description: The cost of a caught positive., $ref: "#/$defs/cost"}
        cost_tn: {description: The cost of a negative that is passed., $ref: "#/$defs/cost"}
        max_flagged: {description: The largest share of rows to flag., $ref: "#/$defs/share"}
        min_recall: {description: The least share of positives to catch., $ref: "#/$defs/share"}
        min_precision: {description: The least share of flags that are right., $ref: "#/$defs/share"}
        prevalence: {description: The share of positives in deployment., $ref: "#/$defs/share"}
        time: {description: A column of dates or numbers; folds then test later rows., type: string}
        weight: {description: A column of how many cases each row stands for., type: string}
        by: {description: A column for whose segments the report gives figures., type: string}
        costs: {description: A file with a row per label and a column per action., type: string}
        typed_costs: {description: That file as `ccsvm run` was given it., type: string}
        test: {description: A file to test on in place of folds., type: string, minLength: 1}
        drop: {description: Columns that are no features., $ref: "#/$defs/columns"}
        numeric: {description: Columns to read as numbers., $ref: "#/$defs/columns"}
        categorical: {description: Columns to read as categories., $ref: "#/$defs/columns"}
        date: {description: Columns to read as dates., $ref: "#/$defs/columns"}
        text: {description: Columns whose words are to be learnt from., $ref: "#/$defs/columns"}
        allow: {description: Columns to keep though they give the label away., $ref: "#/$defs/columns"}
        increasing: {description: Columns that never lower the score., $ref: "#/$defs/columns"}
        decreasing: {description: Columns that never raise the score., $ref: "#/$defs/columns"}
        encoding: {description: The encoding of a text file., type: string}
        family: {description: Data sets that share it count once in tests., type: string, minLength: 1}
        notes: {description: Sentences for the report., type: array, items: {type: string}}
      dependentRequired:
        target: [path]
        positive: [path]
        group: [path]
        time: [path]
        weight: [path]
        by: [path]
        costs: [path]
        test: [path]
        drop: [path]
        numeric: [path]
        categorical: [path]
        date: [path]
        text: [path]
        allow: [path]
        increasing: [path]
        decreasing: [path]
        encoding: [path]
        cost_fn: [cost_fp]
        cost_fp: [cost_fn]
      if: {required: [path]}
      else:
        required: [name]
        properties:
          cost_fn: {type: [number, "null"]}
          cost_fp: {type: [number, "null"]}
          cost_tp: {type: [number, "null"]}
          cost_tn: {type: [number, "null"]}
  methods:
    description: Names from config/methods.yaml or from definitions.
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: string}
  definitions:
    description: New methods, or keys that replace those of a shipped method.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/method"}
  against:
    description: A shipped experiment, beside whose stored results the methods are placed.
    enum: [suite, costs, null]
  reference:
    description: The method that the others are compared with.
    type: [string, "null"]
  metrics:
    description: Further metrics, each a name and the import path of a function.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/import_path"}
  figures:
    description: The size and style of figures.
    type: object
    additionalProperties: false
    properties:
      width: {description: Inches of a full-width figure., type: number, minimum: 3, maximum: 20}
      font: {description: An installed font family., type: string}
      font_size: {description: Points., type: number, minimum: 5, maximum: 16}
      style: {description: A matplotlib style's name or file., type: string}
  report_time:
    description: Report the time of fits, which differs from run to run.
    type: boolean
  paper:
    description: Which experiment gives each part of the evidence on the paper's claims.
    type: object
    propertyNames: {enum: [main, ablation, noise, published, screening, suite, costs, claims, suite_noise]}
    additionalProperties: {$ref: "#/$defs/name"}
  leaderboard:
    description: Further views of the ranking of many methods.
    type: object
    additionalProperties: false
    properties:
      families:
        description: Groups of methods, by title, whose costs are compared.
        type: object
        additionalProperties: {type: array, minItems: 1, items: {type: string}}
      developed_on:
        description: Data sets that shaped a method; ranks are also given without them.
        type: array
        items: {type: string}
  protocol:
    description: How catalogued data sets are treated.
    $ref: "#/$defs/protocol"
  file_protocol:
    description: How your own files are treated.
    $ref: "#/$defs/protocol"
  noise:
    description: Adds a copy of each data set per kind and rate, with spoiled training rows.
    type: object
    additionalProperties: false
    properties:
      kinds: {type: array, uniqueItems: true, items: {enum: [labels, outliers]}}
      rates:
        type: array
        uniqueItems: true
        items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.5}
  mirror:
    description: A folder or URL with <source>/<file>, or several, used in place of the publishers.
    type: [string, array, "null"]
    minLength: 1
    minItems: 1
    items: {type: string, minLength: 1}
  force_download:
    description: Fetch the bundled data sets too.
    type: boolean
  download_timeout:
    description: Seconds to wait for a silent server.
    type: number
    exclusiveMinimum: 0
  download_attempts:
    description: Tries per address.
    type: integer
    minimum: 1
  max_training_rows:
    description: A larger training part is sampled down to about this many rows.
    type: [integer, "null"]
    minimum: 50
  max_test_rows:
    description: A larger test part is sampled down to about this many rows.
    type: [integer, "null"]
    minimum: 50
  job_per_fold_from_rows:
    description: Data sets this large get a job per fold; smaller ones a job per repeat.
    type: integer
    minimum: 0

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$", maxLength: 60}
  cost: {type: [number, string, "null"], minimum: -1.0e+300, maximum: 1.0e+300}
  share: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}
  columns: {type: [array, string], items: {type: [string, integer]}}
  scaling: {enum: [unit, symmetric, standard, none]}
  import_path: {type: string, pattern: "^\\w+(\\.\\w+)+$"}
  protocol:
    type: object
    additionalProperties: false
    properties:
      scaling: {$ref: "#/$defs/scaling"}
      svm:
        description: Given to each method that has shared_svm.
        type: object
        additionalProperties: false
        properties:
          C: {type: number, exclusiveMinimum: 0}
          gamma:
            if: {type: string}
            then: {enum: [scale, auto]}
            else: {type: number, exclusiveMinimum: 0}
      gaps: {description: Tell gaps and rare categories from other values., type: boolean}
      own_cut: {description: G-mean and its kin judge a method's own predictions., type: boolean}
      nested: {description: A method that is tuned on few rows is tuned anew for each inner fold., type: boolean}
      selection: {description: What a search chooses by., enum: [goal, log_loss]}
      copies_together: {description: Copies of a row stay in one fold., type: boolean}
      threshold_folds:
        description: Inner folds whose held-out scores choose thresholds; 0 scores the fitted rows.
        type: integer
        minimum: 0
        not: {const: 1}
  method:
    type: object
    additionalProperties: false
    properties:
      label: {type: string, minLength: 1}
      estimator: {$ref: "#/$defs/import_path"}
      params: {type: object}
      steps:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [estimator]
          properties:
            name: {type: string}
            estimator: {$ref: "#/$defs/import_path"}
            params: {type: object}
      grid:
        type: object
        additionalProperties:
          type: [array, object]
          minItems: 1
          minProperties: 1
          maxProperties: 1
          propertyNames: {enum: [uniform, loguniform, integers]}
          additionalProperties: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
      trials: {description: Settings to draw from the grid., type: [integer, "null"], minimum: 2}
      seed: {description: Added to the seed of its fits., type: integer, minimum: 0, maximum: 1000000}
      grid_folds: {type: integer, minimum: 2}
      scaling: {$ref: "#/$defs/scaling"}
      shared_svm: {type: boolean}
      confidence: {type: boolean}
      effort: {type: number, exclusiveMinimum: 0}
      objective: {$ref: "#/$defs/import_path"}
      monotone: {description: It can keep increasing and decreasing., type: boolean}
      growth: {enum: [square, linear]}
