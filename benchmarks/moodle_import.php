<?php
// Imports files into a Moodle site as its import form does, and prints as JSON what Moodle stored.
// Everything is rolled back afterwards. `moodle_import.py` runs this:
//
//     php moodle_import.php MOODLE_FOLDER FORMAT:FILE ...

define('CLI_SCRIPT', true);
require("$argv[1]/config.php");
require_once("$CFG->libdir/questionlib.php");
require_once("$CFG->dirroot/question/format.php");

function stored_question(int $id): array {
    global $DB;
    $question = $DB->get_record('question', ['id' => $id]);
    $answers = array_values($DB->get_records('question_answers', ['question' => $id], 'id'));
    $shown = fn($text, $format) => format_text($text, $format, ['filter' => false, 'noclean' => true, 'para' => false]);
    return [
        'type' => $question->qtype,
        'text' => $shown($question->questiontext, $question->questiontextformat),
        'options' => array_map(fn($answer) => $shown($answer->answer, $answer->answerformat), $answers),
        'credits' => array_map(fn($answer) => (float) $answer->fraction, $answers),
        'shuffles' => (bool) $DB->get_field('qtype_multichoice_options', 'shuffleanswers', ['questionid' => $id]),
    ];
}

function imported(string $format, string $path): array {
    global $CFG, $DB;
    require_once("$CFG->dirroot/question/format/$format/format.php");
    $importer = new ("qformat_$format")();
    $context = context_course::instance(SITEID);
    $upload = ['contextid' => $context->id, 'component' => 'user', 'filearea' => 'draft', 'itemid' => 1];
    $file = get_file_storage()->create_file_from_pathname($upload + ['filepath' => '/', 'filename' => basename($path)], $path);
    if (!$importer->can_import_file($file) || $importer->validate_file($file)) {
        return ['refused' => "it is taken for {$file->get_mimetype()}"];
    }
    $importer->setCategory(question_make_default_categories([$context]));
    $importer->setContexts([$context]);
    $importer->setCourse(get_site());
    $importer->setFilename($path);
    $importer->setRealfilename(basename($path));
    $importer->setMatchgrades('error');
    $importer->setCatfromfile(true);
    $importer->setStoponerror(true);
    $importer->set_display_progress(false);
    ob_start();
    $succeeded = $importer->importpreprocess() && $importer->importprocess() && $importer->importpostprocess();
    $messages = trim(strip_tags(ob_get_clean()));
    return $succeeded ? ['questions' => array_map('stored_question', $importer->questionids)] : ['refused' => $messages];
}

\core\session\manager::set_user(get_admin());
$results = [];
foreach (array_slice($argv, 2) as $argument) {
    $DB->start_delegated_transaction();
    try {
        $results[] = imported(...explode(':', $argument, 2));
    } finally {
        $DB->force_transaction_rollback();
    }
}
echo json_encode(['release' => $CFG->release, 'files' => $results]);
