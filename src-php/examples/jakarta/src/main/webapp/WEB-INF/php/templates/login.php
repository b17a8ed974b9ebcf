<?php

declare(strict_types=1);

?>
<form id="login" method="post" action="<?= e($base) ?>/j_security_check">
    <label>Name <input name="j_username" autocomplete="username" required autofocus></label>
    <label>Password <input name="j_password" type="password" autocomplete="current-password" required></label>
    <button name="login">Log in</button>
</form>
<p>Try <code>customer</code> or <code>manager</code>. The password is the name.</p>
