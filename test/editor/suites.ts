import './diagnostics.suite';
import './runs.suite';
import './commands.suite';
