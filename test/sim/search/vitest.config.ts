import { defineConfig } from 'vitest/config';
import base, { SEARCHES } from '../../../vitest.config.js';

export default defineConfig({ test: { ...base.test, include: SEARCHES, exclude: [] } });
