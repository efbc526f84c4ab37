"""Stand-ins for Wikipedia, GDELT, Europe PMC, arXiv and Google's Fact Check Tools."""

import re
from html import escape
from typing import ClassVar

from tests.support.loopback import Reply
from tests.support.services.service import KEY, Service, number, require


class Wikipedia(Service):
    type, path, faults = "wikipedia", "/w/api.php", ("inside_200",)

    def search(self, request):
        params = request.params
        require(len(params["gsrsearch"]) <= 300 and params["formatversion"] == "2", "bad parameters")
        size = number(params, "gsrlimit", 1, 20 if params.get("exintro") else 1, 10)
        page, following = self.cut(self.matching(params["gsrsearch"]), int(params.get("gsroffset", 0)), size)
        pages = [
            {"index": index, "title": item.title, "extract": item.text, "fullurl": self.address(item)}
            for index, item in enumerate(page)
        ]
        more = {"continue": {"gsroffset": following, "continue": "gsroffset||"}} if following else {}
        return {"batchcomplete": True} | more | ({"query": {"pages": pages[::-1]}} if pages else {})

    def limited(self):
        return Reply({"error": {"code": "ratelimited", "info": "Slow down."}}, headers={"retry-after": 1})

    def inside_200(self):
        return {"error": {"code": "cirrussearch-backend-error", "info": "The search could not be completed."}}


class Gdelt(Service):
    type, path, faults, pages = "gdelt", "/api/v2/doc/doc", ("inside_200",), False

    def search(self, request):
        query = request.params["query"]
        require(all(" OR " in group for group in re.findall(r"\((.*?)\)", query)), "parentheses are for OR only")
        require(all(len(word.encode()) > 2 or word == "OR" for word in query.split()), "a keyword is too short")
        found = self.matching(query)[: number(request.params, "maxrecords", 1, 250, 75)]
        articles = [
            {"url": self.address(item), "title": item.text, "seendate": re.sub("[-:]", "", item.iso)} for item in found
        ]
        return {"articles": articles} if articles else {}

    def limited(self):
        return Reply("Please limit requests to one every 5 seconds.", 429, {"content-type": "text/plain"})

    def inside_200(self):
        return Reply("The specified phrase is too short.", headers={"content-type": "text/plain"})


class EuropePMC(Service):
    type, path, faults = "europepmc", "/europepmc/webservices/rest/search", ("inside_200",)

    def search(self, request):
        params = request.params
        require(len(params["query"]) < 1500 and params["resultType"] == "core", "bad parameters")
        if ids := re.findall(r"EXT_ID:(\d+)", params["query"]):
            found = [item for item in self.items if str(item.number) in ids]
        else:
            found = self.matching(re.sub(r"FIRST_PDATE:\[\S+ TO \S+\]", "", params["query"]))
        cursor = params["cursorMark"]
        page, following = self.cut(found, int(cursor.replace("*", "0")), number(params, "pageSize", 1, 1000, 25))
        papers = [self._paper(item) for item in page]
        return {"hitCount": len(found), "nextCursorMark": str(following or cursor), "resultList": {"result": papers}}

    def _paper(self, item):
        paper = {"id": str(item.number), "source": "MED", "doi": f"10.5555/paper{item.number}", "title": item.title}
        abstract = f"<h4>Results</h4>{escape(item.text)}"
        return paper | {"abstractText": abstract, "firstPublicationDate": item.iso[:10]} | item.extra

    def inside_200(self):
        return {"errCode": 404, "errMsg": "No search criteria provided."}


class Arxiv(Service):
    type, path, faults = "arxiv", "/api/query", ("inside_200",)

    def search(self, request):
        params = request.params
        if "id_list" in params:
            found = [item for item in self.items if self._id(item) in params["id_list"].split(",")]
        else:
            query = re.sub(r" AND submittedDate:\[\d{12} TO \d{12}\]", "", params["search_query"])
            require(all(re.match(r"\(?all:", term) for term in re.split(" AND | OR ", query)), "terms need a prefix")
            found = self.matching(query.replace("all:", ""))
        page, _ = self.cut(found, int(params.get("start", 0)), number(params, "max_results", 1, 2000, 10))
        return self._feed(map(self._entry, page))

    def _id(self, item):
        return f"2612.{item.number:05}"

    def _entry(self, item):
        fields = {"id": f"{self.url}/abs/{self._id(item)}v2", "title": item.title, "summary": item.text}
        return fields | {"published": item.iso} | item.extra

    def _feed(self, entries):
        written = ("".join(f"<{name}>{escape(text)}</{name}>" for name, text in each.items()) for each in entries)
        body = "".join(f"<entry>{entry}</entry>" for entry in written)
        feed = f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">{body}</feed>'
        return Reply(feed, headers={"content-type": "application/atom+xml"})

    def limited(self):
        return Reply("", 406, {"retry-after": 1})

    def inside_200(self):
        return self._feed([{"id": f"{self.url}/api/errors#bad_query", "title": "Error", "summary": "Bad query"}])


class FactCheck(Service):
    type, path, faults = "factcheck", "/v1alpha1/claims:search", ("bad_key", "quota")
    env: ClassVar = {"GOOGLE_FACTCHECK_API_KEY": KEY}

    def authorised(self, request):
        return request.params.get("key") == KEY

    def search(self, request):
        params = request.params
        size = number(params, "pageSize", 1, 100, 10)
        page, following = self.cut(self.ranked(params["query"]), int(params.get("pageToken", 0)), size)
        claims = [{"text": item.text, "claimReview": [self._review(item)]} for item in page]
        return ({"claims": claims} if claims else {}) | ({"nextPageToken": str(following)} if following else {})

    def _review(self, item):
        review = {"publisher": {"name": "Checkers"}, "url": self.address(item), "title": item.text}
        return review | {"reviewDate": item.iso, "textualRating": "False"} | item.extra

    def bad_key(self):
        return Reply({"error": {"code": 400, "message": f"API key not valid: {KEY}"}}, 400)

    def quota(self):
        return Reply({"error": {"code": 429, "message": "Quota exceeded for limit 'Queries per day'."}}, 429)
