// The stacks that a box, a call or a function stands for.

import { stacksWhere } from "../model/activity.js";
import { Flame } from "../draw/flame.js";

/** @import { Subject } from "./app.js" */
/** @import { Model } from "../model/model.js" */

/**
 * @param {Model} model
 * @param {Subject} subject
 * @returns {Uint8Array} By stack: 1 if it is one of them.
 */
export function stacksOfSubject({ shape }, { frame, graph, box = 0, call }) {
	const { size, outermost, profile: { fn } } = shape;
	const within = new Uint8Array(size.length);
	if (graph instanceof Flame) graph.view.eachRange(box, (from, to) => within.fill(1, from, to));
	else if (call) within.fill(1, call.node, call.node + size[call.node]);
	else
		for (let node = 0; node < size.length; node++)
			if (outermost[node] && fn[shape.frame[node]] === fn[frame]) within.fill(1, node, node + size[node]);
	return stacksWhere(shape, (node) => within[node]);
}
