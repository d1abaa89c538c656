;; A module of interface version 1, written without the kit. Every release must run it.
;;
;; Its widget `tally` draws a bar. It finds the digit of `count` in the request, and writes it into its answer.
(module
  (memory (export "memory") 1)
  (global $request i32 (i32.const 16384))
  (global $length (mut i32) (i32.const 0))

  ;; Each text has four bytes before it for its length, and a zero after it.
  (data (i32.const 4)
    "{\"widgets\":[{\"name\":\"tally\",\"summary\":\"Counts up to nine.\",\"data\":\"Any table.\",\"params\":["
    "{\"name\":\"count\",\"label\":\"Count\",\"help\":\"How many.\",\"unit\":\"items\",\"default\":\"3\",\"authored\":false,\"ordinal\":false,"
    "\"kind\":{\"number\":{\"min\":0,\"max\":9,\"slider_min\":0,\"slider_max\":9,\"step\":1,\"whole\":true,\"log\":false}}},"
    "{\"name\":\"order\",\"label\":\"Order\",\"help\":\"\",\"unit\":\"\",\"default\":\"up\",\"authored\":false,\"ordinal\":false,"
    "\"kind\":{\"choice\":[[\"up\",\"Upwards\"],[\"down\",\"Downwards\"]]}},"
    "{\"name\":\"gpu\",\"label\":\"GPU\",\"help\":\"\",\"unit\":\"\",\"default\":\"h100\",\"authored\":false,\"ordinal\":false,"
    "\"kind\":{\"choice\":[[\"a100\",\"A100\"],[\"h100\",\"H100\"]]}},"
    "{\"name\":\"loud\",\"label\":\"Loud\",\"help\":\"\",\"unit\":\"\",\"default\":\"false\",\"authored\":false,\"ordinal\":false,\"kind\":\"switch\"},"
    "{\"name\":\"rule\",\"label\":\"Rule\",\"help\":\"\",\"unit\":\"\",\"default\":\"i + 1\",\"authored\":false,\"ordinal\":false,\"kind\":\"expression\"},"
    "{\"name\":\"remark\",\"label\":\"Remark\",\"help\":\"\",\"unit\":\"\",\"default\":\"\",\"authored\":true,\"ordinal\":false,\"kind\":\"text\"},"
    "{\"name\":\"step\",\"label\":\"Turn\",\"help\":\"\",\"unit\":\"\",\"default\":\"end\",\"authored\":false,\"ordinal\":true,\"kind\":{\"step\":2}}"
    "],\"readouts\":["
    "{\"name\":\"total\",\"label\":\"Total\",\"unit\":\"items\",\"share\":false,\"quiet\":false,\"words\":[]},"
    "{\"name\":\"half\",\"label\":\"Half\",\"unit\":\"\",\"share\":true,\"quiet\":false,\"words\":[]},"
    "{\"name\":\"room\",\"label\":\"Room\",\"unit\":\"\",\"share\":false,\"quiet\":false,\"words\":[\"left\",\"none\"]},"
    "{\"name\":\"ends\",\"label\":\"Ends\",\"unit\":\"\",\"share\":false,\"quiet\":true,\"words\":[]}"
    "]}]}")

  ;; `#` stands for the count, and `@@@` for the width.
  (data (i32.const 4100)
    "{\"drawing\":{\"width\":@@@,\"height\":60,\"description\":\"The tally is #.\",\"shapes\":["
    "{\"tag\":\"rect\",\"attributes\":{\"class\":\"teal\",\"data-key\":\"bar-0\",\"data-tip\":\"# items\",\"height\":\"20\",\"rx\":\"3\",\"width\":\"1#0\",\"x\":\"1\",\"y\":\"1\"}},"
    "{\"tag\":\"circle\",\"attributes\":{\"class\":\"amber\",\"cx\":\"300\",\"cy\":\"10\",\"data-set\":\"count=5\",\"r\":\"6\"}},"
    "{\"tag\":\"path\",\"attributes\":{\"class\":\"line rule\",\"d\":\"M1 30h299\"}},"
    "{\"tag\":\"text\",\"attributes\":{\"class\":\"ink bold\",\"x\":\"1\",\"y\":\"50\"},\"text\":\"# < 10\"}"
    "],\"readouts\":{\"total\":#,\"half\":0.5,\"room\":\"left\",\"ends\":[0,#]},\"limits\":{\"step\":4}}}")

  (data (i32.const 8196)
    "{\"refusal\":{\"param\":\"count\",\"span\":[0,1],\"message\":\"seven is unlucky; choose another\",\"fault\":false}}")

  (data (i32.const 12288) "\"count\":")
  (data (i32.const 12296) "arrow\":t")

  ;; Writes the length of the text at an address, and gives that address.
  (func $measured (param $text i32) (result i32) (local $length i32)
    (loop $next
      (if (i32.load8_u offset=4 (i32.add (local.get $text) (local.get $length)))
        (then (local.set $length (i32.add (local.get $length) (i32.const 1))) (br $next))))
    (i32.store (local.get $text) (local.get $length))
    (local.get $text))

  ;; The last place at which the request holds the eight bytes at an address, or zero.
  (func $find (param $wanted i32) (result i32) (local $at i32) (local $found i32)
    (local.set $at (global.get $request))
    (loop $next
      (if (i64.eq (i64.load (local.get $at)) (i64.load (local.get $wanted))) (then (local.set $found (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $next (i32.lt_u (local.get $at) (i32.add (global.get $request) (global.get $length)))))
    (local.get $found))

  (func (export "warpbook_version") (result i32) (i32.const 1))
  (func (export "warpbook_declare") (result i32) (call $measured (i32.const 0)))
  (func (export "warpbook_reserve") (param i32) (result i32) (global.set $length (local.get 0)) (global.get $request))
  (func (export "warpbook_panic") (result i32) (i32.const 12400))

  ;; It overwrites its own template, which only an instance for each call can bear.
  (func (export "warpbook_draw") (result i32) (local $digit i32) (local $at i32)
    (local.set $at (call $find (i32.const 12288)))
    (local.set $digit (select (i32.load8_u offset=9 (local.get $at)) (i32.const 0x33) (local.get $at)))
    (if (i32.eq (local.get $digit) (i32.const 0x37)) (then (return (call $measured (i32.const 8192)))))
    ;; `340,` or `720,`, with its lowest byte first.
    (i32.store (i32.const 4120) (select (i32.const 0x2c303433) (i32.const 0x2c303237) (call $find (i32.const 12296))))
    (local.set $at (i32.const 4100))
    (loop $next
      (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 0x23)) (then (i32.store8 (local.get $at) (local.get $digit))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $next (i32.load8_u (local.get $at))))
    (call $measured (i32.const 4096))))
