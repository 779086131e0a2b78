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
        path: {description: Your file., type: string, minLength: 1}
        target: {description: The column of labels., type: string}
        positive: {description: The positive label; by default the rarer of two., type: [string, integer]}
        group: {description: A column whose equal values stay in one fold., type: string}
        cost_fn: {description: The cost of a missed positive., $ref: "#/$defs/cost"}
        cost_fp: {description: The cost of a false alarm., $ref: "#/$defs/cost"}
      dependentRequired:
        target: [path]
        positive: [path]
        group: [path]
        cost_fn: [cost_fp]
        cost_fp: [cost_fn]
      if: {required: [path]}
      else:
        required: [name]
        properties:
          cost_fn: {type: [number, "null"]}
          cost_fp: {type: [number, "null"]}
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
    description: A folder or URL with <source>/<file>, used in place of UCI and OpenML.
    type: [string, "null"]
    minLength: 1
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
  job_per_fold_from_rows:
    description: Data sets this large get a job per fold; smaller ones a job per repeat.
    type: integer
    minimum: 0

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$", maxLength: 60}
  cost: {type: [number, string, "null"], exclusiveMinimum: 0, maximum: 1.0e+300}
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
      grid: {type: object, additionalProperties: {type: array, minItems: 1}}
      grid_folds: {type: integer, minimum: 2}
      scaling: {$ref: "#/$defs/scaling"}
      shared_svm: {type: boolean}
      confidence: {type: boolean}
      effort: {type: number, exclusiveMinimum: 0}
