import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { Site, eventually } from './visitor.js';

const site = new Site();

describe('history', () => {
  before(() => site.open());
  after(() => site.close());

  test('the timeline rewinds everyone, marks who did what, undoes and forks', async (t) => {
    const room = await site.room();
    for (const command of ['reset 7', 'step 20']) await room.call(command);
    const [ada, bob] = [await site.visit(t, room, { stored: { name: 'Ada' } }), await site.visit(t, room)];
    await ada.drag([3, 3], [12, 3]);
    await eventually(async () => (await room.call('history')).changes.at(-1).who, 'Ada');
    await room.call('step 20');
    const latest = await room.cells();

    await ada.click('History');
    await ada.click('Step back');
    await eventually(() => bob.text('#generation'), '39');
    await ada.page.getByRole('button', { name: /^Ada .* at generation 20$/ }).click();
    await eventually(() => bob.text('#generation'), '20');
    const slider = ada.page.getByRole('slider', { name: 'Generation' });
    await slider.press('Home');
    await eventually(() => bob.text('#generation'), '0');
    await slider.press('End');
    await eventually(() => bob.shownCells(), latest);

    await bob.click('Reset');
    await eventually(() => ada.text('#generation'), '0');
    const soup = await room.cells();
    await ada.click('Undo');
    await eventually(() => bob.shownCells(), latest);
    await ada.click('Redo');
    await eventually(() => bob.shownCells(), soup);
    assert.equal(String(await ada.download('Download the history as a script')), (await room.call('script')).script);

    await room.call('step 9');
    await eventually(() => ada.text('#generation'), '9');
    await ada.click('Fork');
    await ada.field('New room').fill('branch');
    await ada.page.getByRole('spinbutton', { name: 'Generation' }).fill('0');
    await ada.click('Fork', ada.page.getByRole('dialog'));
    await ada.page.waitForURL(/room=branch$/);
    await ada.ready();
    await eventually(() => ada.shownCells(), soup);
    assert.equal(await room.status('generation'), 9);
  });

  test('a selection is saved to the library, exported and deleted', async (t) => {
    const room = await site.room();
    await room.call('set 5,5 6,5 7,6');
    const ada = await site.visit(t, room);
    await ada.openPanel('Patterns');
    await ada.field('Kind').selectOption('saved');
    await ada.sees('No pattern matches');
    await ada.click('Select');
    await ada.drag([5, 5], [7, 6]);
    await ada.click('Save to the library');
    await ada.field('Name').fill('hook');
    await ada.click('Save');
    assert.match(String(await ada.download('Download hook')), /2o\$2bo!/);
    await ada.click('Delete hook');
    await ada.click('Delete');
    await ada.sees('No pattern matches');
  });
});
