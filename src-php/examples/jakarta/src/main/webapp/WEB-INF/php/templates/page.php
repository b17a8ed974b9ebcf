<?php

declare(strict_types=1);

?>
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title><?= e($title) ?></title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="<?= e($base) ?>/style.css">
<h1><?= e($title) ?></h1>
<p id="notice" role="status"><?= e($notice) ?></p>
<?php require __DIR__ . "/$template.php" ?>
</html>
