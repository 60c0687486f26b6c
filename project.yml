title: "spacy-polysynset: build a table and reproduce every figure"
description: >-
  `all` builds a table from a corpus, scores a table (the bundled one unless you say otherwise) on
  the benchmarks that `fetch` can get, and renders `docs/results.md`. Run `install` once first. To
  change a variable, name the folder too: `python -m spacy project run all . --vars.data /my/data`.

vars:
  # Benchmark files and corpora. `fetch` fills it.
  data: "assets"
  # What `build` reads and writes. `corpus` is one file or folder.
  corpus: "examples/corpus"
  config: "configs/default.cfg"
  built: "tables/custom"
  # What the benchmarks score, and where their results go.
  table: "spacy_polysynset/bundled"
  split: "test"
  metrics: "metrics"
  report: "docs/results.md"
  # The small table that `translations-alone` builds, and `calibration` reads.
  small: "tables/translations-alone"
  # Where the workflow `bundled` keeps its checkpoints. See docs/training.md.
  work: "training"

workflows:
  all:
    - fetch
    - build
    - contrasts
    - clwsd
    - mucow
    - mcl-wic
    - elexis
    - all-words
    - paper-artificial
    - paper-real
    - encoder
    - flores
    - names
    - split-verbs
    - retrieval
    - running-text
    - members
    - phrases
    - sentences
    - report
  # These two need corpora that `fetch` cannot get. See docs/evaluation.md.
  small-tables:
    - translations-alone
    - calibration
    - paradigms
    - links
    - ablation
    - report
  extending:
    - new-language
    - new-field
    - report
  custom:
    - build
  bundled:
    - train-teacher
    - make-base
    - label
    - train-english-student
    - build-bundled
    - train-shared-student
    - bundle
  europarl:
    - fetch
    - fetch-europarl
    - build-europarl
    - score-europarl

# A step with deps depends on the package, so that it runs again when the code changes.
commands:
  - name: install
    help: "Download the wordnets and trained pipelines that the benchmarks use."
    script:
      - python -m wn download omw-en:1.4 omw-fr:1.4 omw-es:1.4 omw-it:1.4 omw-nl:1.4 omw-el:1.4
      - python -m spacy download en_core_web_md
      - python -m spacy download de_core_news_md
      - python -m spacy download fr_core_news_md
      - python -m spacy download es_core_news_md
      - python -m spacy download it_core_news_md
      - python -m spacy download nl_core_news_md
      - python -m spacy download el_core_news_md
      - python -m spacy download pt_core_news_md
      - python -m spacy download ru_core_news_md
      - python -m spacy download pl_core_news_md
      - python -m spacy download zh_core_web_md
      - python -m spacy download ja_core_news_md

  # Not `assets`, which reports success after a failed download or a wrong checksum.
  - name: fetch
    help: "Download the public benchmark files that are missing, and verify them all."
    script:
      - python -m spacy_polysynset evaluate fetch --data "${vars.data}"

  - name: fetch-training
    help: "Download and convert the sense-annotated text that the bundled readers are trained on."
    script:
      - python -m spacy_polysynset evaluate fetch --training --data "${vars.data}"

  - name: build
    help: "Build a table from a corpus and a config."
    script:
      - python -m spacy_polysynset build "${vars.corpus}" --config "${vars.config}" -o "${vars.built}"
    # Two bare variables side by side would be joined into one path.
    deps: ["${vars.corpus}", spacy_polysynset, "${vars.config}"]
    outputs: ["${vars.built}"]

  - name: contrasts
    help: "Pairs of plain sentences that use one word in two senses."
    script:
      - >-
        python -m spacy_polysynset evaluate contrasts -o "${vars.metrics}/contrasts.json"
        --table "${vars.table}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/contrasts.json"]

  - name: clwsd
    help: "Translating nouns in context (SemEval-2010 Task 3)."
    script:
      - >-
        python -m spacy_polysynset evaluate clwsd -o "${vars.metrics}/clwsd.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/clwsd.json"]

  - name: mucow
    help: "Translating homonyms in real sentences (MuCoW)."
    script:
      - >-
        python -m spacy_polysynset evaluate mucow -o "${vars.metrics}/mucow.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/mucow.json"]

  - name: mcl-wic
    help: "Whether a word means the same in two sentences (MCL-WiC)."
    script:
      - >-
        python -m spacy_polysynset evaluate mcl-wic -o "${vars.metrics}/mcl-wic.json"
        --table "${vars.table}" --data "${vars.data}"
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/mcl-wic.json"]

  - name: elexis
    help: "WordNet senses and same-sense accuracy, alone and with translations."
    script:
      - >-
        python -m spacy_polysynset evaluate elexis -o "${vars.metrics}/elexis.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/elexis.json"]

  - name: all-words
    help: "WordNet senses on the English all-words sets."
    script:
      - >-
        python -m spacy_polysynset evaluate all-words -o "${vars.metrics}/all-words.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/all-words.json"]

  - name: paper-artificial
    help: "The paper's experiment, on a perfectly aligned corpus."
    script:
      - >-
        python -m spacy_polysynset evaluate paper-artificial -o "${vars.metrics}/paper-artificial.json"
        --data "${vars.data}" --write-corpus tables/artificial-corpus.tsv
    deps: [spacy_polysynset]
    outputs: ["${vars.metrics}/paper-artificial.json", tables/artificial-corpus.tsv]

  - name: paper-real
    help: "The paper's 100 sentences, tagged from the English alone."
    script:
      - >-
        python -m spacy_polysynset evaluate paper-real -o "${vars.metrics}/paper-real.json"
        --table "${vars.table}" --data "${vars.data}"
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/paper-real.json"]

  - name: encoder
    help: "Seven of those again, with the optional encoder."
    script:
      - >-
        python -m spacy_polysynset evaluate contrasts -o "${vars.metrics}/contrasts-encoder.json"
        --encoder --table "${vars.table}" --split ${vars.split}
      - >-
        python -m spacy_polysynset evaluate clwsd -o "${vars.metrics}/clwsd-encoder.json"
        --encoder --table "${vars.table}" --data "${vars.data}" --split ${vars.split} --langs fr
      - >-
        python -m spacy_polysynset evaluate mucow -o "${vars.metrics}/mucow-encoder.json"
        --encoder --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
      - >-
        python -m spacy_polysynset evaluate mcl-wic -o "${vars.metrics}/mcl-wic-encoder.json"
        --encoder --table "${vars.table}" --data "${vars.data}"
      - >-
        python -m spacy_polysynset evaluate elexis -o "${vars.metrics}/elexis-encoder.json"
        --encoder --table "${vars.table}" --data "${vars.data}" --split ${vars.split} --langs en
      - >-
        python -m spacy_polysynset evaluate all-words -o "${vars.metrics}/all-words-encoder.json"
        --encoder --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
      - >-
        python -m spacy_polysynset evaluate paper-real -o "${vars.metrics}/paper-real-encoder.json"
        --encoder --table "${vars.table}" --data "${vars.data}"
    deps: ["${vars.table}", spacy_polysynset]
    outputs:
      - "${vars.metrics}/contrasts-encoder.json"
      - "${vars.metrics}/clwsd-encoder.json"
      - "${vars.metrics}/mucow-encoder.json"
      - "${vars.metrics}/mcl-wic-encoder.json"
      - "${vars.metrics}/elexis-encoder.json"
      - "${vars.metrics}/all-words-encoder.json"
      - "${vars.metrics}/paper-real-encoder.json"

  - name: flores
    help: "Coverage of content words, and agreement between languages."
    script:
      - >-
        python -m spacy_polysynset evaluate flores -o "${vars.metrics}/flores.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/flores.json"]

  - name: names
    help: "Proper nouns that get a common word's tag, on ELEXIS."
    script:
      - >-
        python -m spacy_polysynset evaluate names -o "${vars.metrics}/names.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/names.json"]

  - name: split-verbs
    help: "Verbs whose particle stands apart, in plain sentences."
    script:
      - >-
        python -m spacy_polysynset evaluate split-verbs -o "${vars.metrics}/split-verbs.json"
        --table "${vars.table}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/split-verbs.json"]

  - name: retrieval
    help: "Finding a sentence's translation by its bag of synsets."
    script:
      - >-
        python -m spacy_polysynset evaluate retrieval -o "${vars.metrics}/retrieval.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/retrieval.json"]

  - name: sentences
    help: "Sentence alignment on Text+Berg."
    script:
      - >-
        python -m spacy_polysynset evaluate sentences -o "${vars.metrics}/sentences.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/sentences.json"]

  - name: running-text
    help: "The share of words in sampled sentences whose tags are labelled right."
    script:
      - >-
        python -m spacy_polysynset evaluate running-text -o "${vars.metrics}/running-text.json"
        --table "${vars.table}" --data "${vars.data}"
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/running-text.json"]

  - name: members
    help: "The share of sampled members that are labelled right."
    script:
      - >-
        python -m spacy_polysynset evaluate members -o "${vars.metrics}/members.json"
        --table "${vars.table}"
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/members.json"]

  - name: phrases
    help: "The share of sampled phrases that are labelled right."
    script:
      - >-
        python -m spacy_polysynset evaluate phrases -o "${vars.metrics}/phrases.json"
        --table "${vars.table}"
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/phrases.json"]

  - name: new-language
    help: "Add Swedish to the table, and score its coverage and retrieval."
    script:
      - python -m spacy download sv_core_news_md
      - >-
        python -m spacy_polysynset evaluate new-language -o "${vars.metrics}/new-language.json"
        --table "${vars.table}" --data "${vars.data}"
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/new-language.json"]

  - name: new-field
    help: "Adapt the table to LibreOffice's help, and score its translations on held-out rows."
    script:
      - >-
        python -m spacy_polysynset evaluate new-field -o "${vars.metrics}/new-field.json"
        --table "${vars.table}" --data "${vars.data}" --split ${vars.split}
    deps: ["${vars.table}", spacy_polysynset]
    outputs: ["${vars.metrics}/new-field.json"]

  - name: translations-alone
    help: "The paper's method: build a small table with no base or wordnet, and score it."
    script:
      - >-
        python -m spacy_polysynset evaluate translations-alone -o "${vars.metrics}/translations-alone.json"
        --config configs/experiments.cfg --data "${vars.data}" --split ${vars.split}
        --save "${vars.small}"
    deps: [configs/experiments.cfg, "${vars.data}/corpora", spacy_polysynset]
    outputs: ["${vars.metrics}/translations-alone.json", "${vars.small}"]

  - name: calibration
    help: "Calibration error on the rows that the build of that table held out."
    script:
      - >-
        python -m spacy_polysynset evaluate calibration -o "${vars.metrics}/calibration.json"
        --table "${vars.small}"
    deps: ["${vars.small}", spacy_polysynset]
    outputs: ["${vars.metrics}/calibration.json"]

  - name: paradigms
    help: "Learned paradigms, from a small table built without a lemmatiser."
    script:
      - >-
        python -m spacy_polysynset evaluate paradigms -o "${vars.metrics}/paradigms.json"
        --config configs/experiments.cfg --data "${vars.data}" --split ${vars.split}
    deps: [configs/experiments.cfg, "${vars.data}/corpora", spacy_polysynset]
    outputs: ["${vars.metrics}/paradigms.json"]

  - name: links
    help: "WordNet links, from small tables built without the French or Spanish wordnet."
    script:
      - >-
        python -m spacy_polysynset evaluate links -o "${vars.metrics}/links.json"
        --config configs/experiments.cfg --data "${vars.data}"
    deps: [configs/experiments.cfg, "${vars.data}/corpora", spacy_polysynset]
    outputs: ["${vars.metrics}/links.json"]

  - name: ablation
    help: "What each step and language contributes. It builds twelve small tables."
    script:
      - >-
        python -m spacy_polysynset evaluate ablation -o "${vars.metrics}/ablation.json"
        --config configs/experiments.cfg --data "${vars.data}" --split ${vars.split}
    deps: [configs/experiments.cfg, "${vars.data}/corpora", spacy_polysynset]
    outputs: ["${vars.metrics}/ablation.json"]

  - name: speed
    help: "Time tagging beside its peers. Run it on an idle machine; see the script for its needs."
    script:
      - >-
        python benchmarks/tagging.py "${vars.data}/corpora/wmtnews/wmtnews.en.xz"
        --table "${vars.table}" --data "${vars.data}" --output "${vars.metrics}/speed.json"
        --plot docs/plots/speed.svg

  - name: report
    help: "Render the results as one page with plots."
    script:
      - python -m spacy_polysynset evaluate report "${vars.metrics}" -o "${vars.report}"

  # These have no deps, since `train` and `build` keep their own records of what is up to date.
  - name: train-teacher
    help: "Fine-tune the teacher on the sense-annotated English."
    script:
      - >-
        python -m spacy_polysynset train teacher
        --data "${vars.data}" --work "${vars.work}"

  - name: make-base
    help: "Join the dictionaries into the base of the bundled table."
    script:
      - >-
        python -m spacy_polysynset train base
        --data "${vars.data}" --work "${vars.work}"

  - name: label
    help: "Have the teacher label text in each language."
    script:
      - >-
        python -m spacy_polysynset train label
        --data "${vars.data}" --work "${vars.work}"

  - name: train-english-student
    help: "Train the default reader for English."
    script:
      - >-
        python -m spacy_polysynset train english-student
        --data "${vars.data}" --work "${vars.work}"

  - name: build-bundled
    help: "Build on the base, keeping the bundled table's IDs. It needs our copies of ten corpora."
    script:
      - python -m spacy_polysynset train keep-ids --work "${vars.work}"
      - >-
        python -m spacy_polysynset build --config configs/bundled.cfg --no-concordance
        --base "${vars.work}/base" --work "${vars.work}" -o "${vars.work}/table"
        "${vars.data}/corpora/europarl7"
        "${vars.data}/corpora/comtrans"
        "${vars.data}/corpora/europarl-enfr"
        "${vars.data}/corpora/tatoeba"
        "${vars.data}/corpora/cataclysm"
        "${vars.data}/corpora/geneval"
        "${vars.data}/corpora/gnomedocs"
        "${vars.data}/corpora/handbook"
        "${vars.data}/corpora/ntrex"
        "${vars.data}/corpora/pud"

  - name: train-shared-student
    help: "Train the default reader for the other languages."
    script:
      - >-
        python -m spacy_polysynset train shared-student
        --data "${vars.data}" --work "${vars.work}"

  - name: bundle
    help: "Put the new table and its encoder into the package."
    script:
      - python -m spacy_polysynset train bundle --work "${vars.work}"

  - name: fetch-europarl
    help: "Download Europarl v7 in the paper's seven languages (over 1 GB)."
    script:
      - python -m spacy_polysynset evaluate fetch --europarl --data "${vars.data}"

  # The corpus is not among the deps, as a checksum would read each file into memory.
  - name: build-europarl
    help: "Build a table from the whole of Europarl."
    script:
      - >-
        python -m spacy_polysynset build "${vars.data}/corpora/europarl"
        --config "${vars.config}" --wordnet omw-en:1.4 --no-concordance -o tables/europarl
    deps: ["${vars.config}", spacy_polysynset]
    outputs: [tables/europarl]

  - name: score-europarl
    help: "Score that table on cross-lingual WSD, whose published systems trained on the same."
    script:
      - >-
        python -m spacy_polysynset evaluate clwsd -o "${vars.metrics}/europarl.json"
        --table tables/europarl --data "${vars.data}" --split ${vars.split}
    deps: [tables/europarl, spacy_polysynset]
    outputs: ["${vars.metrics}/europarl.json"]
