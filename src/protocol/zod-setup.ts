// Imported ahead of any schema. Otherwise zod tries `new Function`, which the extension's policy forbids.
import { z } from 'zod';

z.config({ jitless: true });
