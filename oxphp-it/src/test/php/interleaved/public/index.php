<?php

// Each request sets every kind of state to its own number, in its own random order and with random
// suspensions between the steps, and reads it all back after each. It logs whatever is not its own.

use Random\Engine\Mt19937;
use Random\Randomizer;

/** Pairs of how to set a kind of state, and whether it is still this request's. */
function kinds($n)
{
    return [
        'status' => [fn () => http_response_code(201 + $n % 3), fn () => http_response_code() === 201 + $n % 3],
        'header' => [
            fn () => header("X-N: $n"),
            fn () => array_values(preg_grep('/^X-N:/', headers_list())) === ["X-N: $n"],
        ],
        'output' => [fn () => print "<$n>", fn () => ob_get_contents() === "<$n>" && ob_get_level() === 1],
        'last error' => [fn () => @trigger_error("e$n"), fn () => error_get_last()['message'] === "e$n"],
        'ini' => [fn () => ini_set('user_agent', "u$n"), fn () => ini_get('user_agent') === "u$n"],
        'precision' => [
            fn () => ini_set('precision', 3 + $n % 9),
            fn () => strlen((string) (1 / 3)) === 5 + $n % 9,
        ],
        'environment' => [fn () => putenv("MINE=$n"), fn () => getenv('MINE') === "$n"],
        'superglobal' => [fn () => $_GET['added'] = $n, fn () => $_GET['added'] === $n],
        'session' => [
            fn () => [session_id("s$n"), session_start(), $_SESSION['n'] = $n],
            fn () => session_id() === "s$n" && $_SESSION === ['n' => $n],
        ],
        'shutdown function' => [fn () => register_shutdown_function(fn () => print "[$n]"), fn () => true],
    ];
}

function inputIsOwn($n)
{
    $body = $_FILES ? file_get_contents($_FILES['f']['tmp_name']) : file_get_contents('php://input');
    return [$_GET['n'], $_POST['p'], $_COOKIE['c'], $_REQUEST['p'], $_SERVER['HTTP_X_N']] === array_fill(0, 5, "$n")
        && [filter_input(INPUT_GET, 'n'), getallheaders()['X-N']] === ["$n", "$n"]
        && [$body, oxphp_request_id()] === ["p=$n", "r$n"];
}

function isFresh()
{
    return [http_response_code(), headers_list(), ob_get_level(), error_get_last()] === [200, [], 0, null]
        && [ini_get('user_agent'), ini_get('precision'), getenv('MINE'), session_id()] === ['', '14', false, '']
        && !isset($_SESSION);
}

$inFlight = 0;
$mostInFlight = 0;

oxphp_worker(function () use (&$inFlight, &$mostInFlight) {
    if (!isset($_GET['n'])) {
        exit("$mostInFlight");
    }
    $n = (int) $_GET['n'];
    $check = fn ($what, $holds) => $holds || error_log("ERROR: request $n has another's $what");
    $check('state from the start', isFresh());
    $mostInFlight = max($mostInFlight, ++$inFlight);
    register_shutdown_function(function () use (&$inFlight, $check, $n) {
        oxphp_usleep(0);
        $inFlight--;
        $check('input in its shutdown function', inputIsOwn($n));
    });

    $random = new Randomizer(new Mt19937((int) $_GET['seed']));
    $kinds = kinds($n);
    $set = [];
    ob_start();
    foreach ($random->shuffleArray(array_keys($kinds)) as $kind) {
        $kinds[$kind][0]();
        $set[] = $kind;
        if ($random->getInt(0, 2) === 0) {
            oxphp_usleep($random->getInt(0, 2000));
        }
        $check('input', inputIsOwn($n));
        foreach ($set as $earlier) {
            $check($earlier, $kinds[$earlier][1]());
        }
    }
    if ($_GET['ending'] === 'timeout') {
        set_time_limit(1);
        oxphp_sleep(1.01);
    }
    session_destroy();
    match ($_GET['ending']) {
        'throw' => throw new Exception('planned'),
        'fatal' => eval('class Closure {}'),
        'exit' => exit,
        'stream' => [oxphp_stream_flush(), oxphp_usleep(5000), print '.', oxphp_stream_flush()],
        default => null,
    };
});
